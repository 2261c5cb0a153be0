"""Where a Rasa Pro conversation stands in its flows, from the tracker's `stack`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

_COLLECTING = "pattern_collect_information"
# These patterns work for the flow beneath them. Any other interrupts it.
_ASSISTING = (_COLLECTING, "pattern_correction", "pattern_validate_slot")


@dataclass(frozen=True)
class FlowStack:
    """`flows` are the one that runs and those that called it. `context` is for templates."""

    frames: Sequence[dict[str, Any]] = ()
    is_new: bool = False  # the user's last message started a flow

    @property
    def flows(self) -> tuple[str, ...]:
        return tuple(name for f in self._running() if isinstance(name := f.get("flow_id"), str))

    @property
    def is_in_users_flow(self) -> bool:
        """Whether one of the developer's flows runs, and not only a pattern of Rasa's."""
        return any(not name.startswith("pattern_") for name in self.flows)

    @property
    def context(self) -> dict[str, Any]:
        context: dict[str, Any] = {}
        for frame in reversed(self.frames):
            context |= frame
            if frame.get("type") != _COLLECTING:
                break
        return context

    def _running(self) -> Iterator[dict[str, Any]]:
        for frame in reversed(self.frames):
            yield frame
            if frame.get("flow_id") not in _ASSISTING and frame.get("frame_type") != "call":
                return


def commands_of(listed: Any, kind: str) -> list[dict[str, Any]]:
    """The commands of one kind, such as "set slot", among those of a message."""
    commands = listed if isinstance(listed, list) else ()
    return [c for c in commands if isinstance(c, dict) and c.get("command") == kind]
