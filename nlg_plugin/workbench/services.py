"""The server's own service, on the project's files, so that a tried reply is a served one."""

import threading

from nlg_plugin.server.service import Service
from nlg_plugin.server.settings import Settings
from nlg_plugin.workbench.project import Project

_DEADLINE = 600  # seconds, so that no reply falls back while a model loads


class Services:
    def __init__(self, project: Project, *, use_models: bool) -> None:
        self._project, self._use_models, self._lock = project, use_models, threading.Lock()
        self._service: Service | None = None

    def current(self) -> Service:
        """A new one is made when the wording or the domain has first been written."""
        project = self._project
        settings = Settings(
            project.db,
            project.rules,
            project.domain,
            project.saved_wording,
            use_models=self._use_models,
            uses_reader=self._use_models,
            deadline=_DEADLINE,
        )
        with self._lock:
            if self._service is None or self._service.settings != settings:
                self._service = Service(settings)
            self._service.files.read_now()
            return self._service
