"""One input of a data-to-text corpus, whatever file it came from."""

from dataclasses import dataclass

from nlg_plugin.planning.text_plan import plan_of_text
from nlg_plugin.profile.facts import Content, Plan


@dataclass(frozen=True)
class Reference:
    """`given` is the plan that came with the text, if any. It may miss some facts."""

    text: str
    given: Plan | None = None


@dataclass(frozen=True)
class Entry:
    """`group` is the part of a test set that it is scored in, such as "unseen".

    `background` is all that a text may draw on, where that is more than the facts.
    `place` is its file and line.
    """

    content: Content
    references: tuple[Reference, ...]
    category: str = ""
    group: str = ""
    background: tuple[str, ...] = ()
    place: str = ""

    def plan(self, reference: Reference) -> Plan:
        """The given plan, else the delexicalizer's."""
        return reference.given or plan_of_text(self.content.facts, reference.text)
