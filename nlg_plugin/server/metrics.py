"""What Prometheus is told. No label holds a user's text."""

import os
import re

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
    multiprocess,
)

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"  # set when several workers count together

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 5)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        self.seconds = Histogram(
            "nlg_request_seconds", "Time to a reply.", buckets=_SECONDS, registry=registry
        )
        self.replies = Counter("nlg_replies", "Replies by source.", ["source"], registry=registry)
        self.fallbacks = Counter(
            "nlg_fallbacks",
            "Requests that could not wait or failed.",
            ["reason"],
            registry=registry,
        )
        self.database_up = Gauge(
            "nlg_database_up",
            "Whether the database answers.",
            registry=registry,
            multiprocess_mode="mostrecent",
        )
        self.refusals = Counter(
            "nlg_refused_requests", "Requests answered with 4xx.", ["reason"], registry=registry
        )
        self._rejections = Counter(
            "nlg_rejections", "Model wordings that a check dropped.", ["reason"], registry=registry
        )

    def count_rejection(self, refusal: str) -> None:
        self._rejections.labels(re.split(r"""[:'"({]""", refusal)[0].strip()).inc()

    def text(self) -> bytes:
        if SHARED_FOLDER not in os.environ:
            return generate_latest(self._registry)
        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return generate_latest(registry)
