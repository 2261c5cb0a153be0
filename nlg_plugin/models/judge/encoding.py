"""What the judge reads. Training and serving share it, so the two cannot drift."""

from nlg_plugin.models.encoding import fact_text, inert
from nlg_plugin.profile.facts import Content
from nlg_plugin.profile.frame import Frame


def judge_input(content: Content, frame: Frame) -> tuple[str, str]:
    """The table's name, and the sentence with each value beside its label."""
    return inert(content.table, 40), frame.join(lambda i: f"[{fact_text(content.facts[i])}]")
