"""The commonest statement templates of the corpus, for when a rule names none."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.models.keywords.tagger import Token
from nlg_plugin.models.keywords.template import PosTemplate

BANK = "templates.json"

_PER_SIZE = 1500
_MOST_KEYWORDS = 8
# Words under other tags would add a claim: a modal, "not", or an "I" who did it.
_NEUTRAL = frozenset("DT IN TO POS EX VBZ VBP VBD .".split())


@dataclass(frozen=True)
class Entry:
    """`places` are where the corpus had keywords."""

    template: PosTemplate
    places: tuple[int, ...]
    count: int


def mine(sentences: Iterable[Sequence[Token]]) -> list[Entry]:
    counts: Counter[tuple[tuple[str, ...], tuple[int, ...]]] = Counter()
    for tokens in sentences:
        places = tuple(at for at, token in enumerate(tokens) if token.lemma or token.tag == "CD")
        tags = tuple(token.tag for token in tokens)
        rest = {tag for at, tag in enumerate(tags) if at not in places}
        finite = [at for at, tag in enumerate(tags) if tag in ("VBZ", "VBP", "VBD")]
        is_clause = len(finite) == 1 and finite[0] > 0 and tags.count(".") == 1
        names_touch = any({a, b} <= {"NNP", "NNPS", "CD"} for a, b in pairwise(tags))
        if is_clause and not names_touch and tokens[-1].text == "." and rest <= _NEUTRAL:
            counts[tags, places] += 1
    entries = [Entry(PosTemplate(tags, "."), at, n) for (tags, at), n in counts.most_common()]
    return [
        entry
        for size in range(1, _MOST_KEYWORDS + 1)
        for entry in [entry for entry in entries if len(entry.places) == size][:_PER_SIZE]
    ]


def write_bank(entries: Iterable[Entry], folder: Path) -> None:
    rows = [[str(entry.template), entry.places, entry.count] for entry in entries]
    (folder / BANK).write_text(json.dumps(rows, separators=(",", ":")) + "\n", encoding="utf-8")


def read_bank(folder: Path) -> list[Entry]:
    try:
        rows = json.loads((folder / BANK).read_text(encoding="utf-8"))
        return [Entry(PosTemplate(tuple(tags.split()), "."), tuple(at), n) for tags, at, n in rows]
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise NlgError(
            f"cannot read {folder / BANK} ({first_line(error)}); train the model again"
        ) from error
