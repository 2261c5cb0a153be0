"""Keeps the models' threads to the cores that the process may use.

The maths libraries count the host's cores, and in a container with a CPU limit they then crawl.
"""

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

THREADS_VARIABLE = "OMP_NUM_THREADS"
_CHOSEN_BY_USER = bool(os.environ.get(THREADS_VARIABLE))
_GROUPS, _MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


@cache
def limit_threads(processes: int = 1) -> None:
    """Give each of `processes` its share. Libraries that load later, and workers, read it."""
    share = max(1, usable_cores() // processes)
    if _CHOSEN_BY_USER or share >= (os.cpu_count() or 1):
        return
    os.environ[THREADS_VARIABLE] = str(share)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(min(share, torch.get_num_threads()))


def usable_cores() -> int:
    """The fewest that the machine, the process's affinity and its control groups allow."""
    limits = [os.cpu_count() or 1]
    if sys.platform == "linux":
        limits.append(len(os.sched_getaffinity(0)))
    limits += [quota for group in _own_groups() if (quota := _quota(group))]
    return min(limits)


def _own_groups() -> list[Path]:
    """The process's CPU groups and those above them. A container may see its own as the top."""
    groups: list[Path] = []
    with suppress(OSError, ValueError):
        for line in _MEMBERSHIP.read_text(encoding="utf-8").splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                own = PurePosixPath(name.lstrip("/"))
                top = _GROUPS / "cpu" if controllers else _GROUPS
                groups += [top / group for group in (own, *own.parents)]
    return groups


def _quota(group: Path) -> int | None:
    """In whole cores, from cgroup v2's file or v1's two. None if the group has no limit."""
    for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):  # v2 writes "max" for no limit, and v1 -1
            texts = [(group / name).read_text(encoding="ascii") for name in names]
            quota, period = map(int, " ".join(texts).split())
            if quota > 0 and period > 0:
                return max(1, quota // period)
    return None
