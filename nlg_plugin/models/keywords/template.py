"""A POS template: one Penn Treebank tag for each word of the sentence."""

from dataclasses import dataclass

from nlg_plugin.errors import NlgError

TAGS = tuple(
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB . , : `` '' -LRB- -RRB- $ HYPH ADD AFX NFP XX".split()
)
NAME_TAGS = ("NNP", "NNPS")
MOST_WORDS = 40

_ENDINGS = ("?", "!")
FINITE_TAGS = ("MD", "VBZ", "VBP", "VBD")


@dataclass(frozen=True)
class PosTemplate:
    """`example` holds the words of the sentence that gave the tags, if one did."""

    tags: tuple[str, ...]
    ending: str | None = None
    example: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 < len(self.tags) <= MOST_WORDS:
            raise NlgError(f"a template needs 1 to {MOST_WORDS} tags, not {len(self.tags)}")

    @classmethod
    def parse(cls, text: str) -> "PosTemplate":
        """ "?" or "!" may stand for a last ".", to fix the mark."""
        tags = text.upper().split()
        ending = tags[-1] if tags and tags[-1] in _ENDINGS else None
        if ending:
            tags[-1] = "."
        for tag, written in zip(tags, text.split(), strict=True):
            if tag not in TAGS:
                raise NlgError(f"unknown tag {written!r}; the valid tags are {' '.join(TAGS)}")
        return cls(tuple(tags), ending or ("?" if _asks(tags) else None))

    def with_names_joined(self) -> "PosTemplate":
        """A name of several words takes one place, as it does among the keywords."""
        pairs = zip(self.tags, (*self.tags[1:], ""), strict=True)
        kept = [at for at, pair in enumerate(pairs) if not set(pair) <= set(NAME_TAGS)]
        example = tuple(self.example[at] for at in kept) if self.example else ()
        return PosTemplate(tuple(self.tags[at] for at in kept), self.ending, example)

    def __str__(self) -> str:
        return " ".join(self.tags)


def _asks(tags: list[str]) -> bool:
    """A verb before its subject, or a question word before a verb. "What a day" is neither."""
    first, second, *_ = [*tags, "", ""]
    if first in ("WP", "WRB", "WDT", "WP$"):
        verb = next((at for at, tag in enumerate(tags) if tag in FINITE_TAGS), 0)
        return verb > 0 and not {"PRP", "DT", *NAME_TAGS} & set(tags[:verb])
    return first in FINITE_TAGS and second in ("PRP", "EX", "DT", "PRP$", *NAME_TAGS)
