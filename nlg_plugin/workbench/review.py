"""Shows a table's wording, a page at a time."""

from collections import Counter
from typing import Annotated, Literal

from pydantic import Field

from nlg_plugin.errors import NlgError
from nlg_plugin.workbench import Json
from nlg_plugin.workbench.bench import Bench
from nlg_plugin.workbench.lines import ColumnLine, Line, Lines, RowLine, State
from nlg_plugin.workbench.sampling import sampled, typed

_MOST_OFFERS, _NATURAL = 4, 0.5
_SHOWN = {
    "all": set(State),
    "waiting": {State.WAITING},
    "approved": {State.APPROVED, State.OWN},
    "hidden": {State.HIDDEN},
}


def lines_of(bench: Bench, table: str) -> Lines:
    survey = bench.survey(table)
    if (drafted := bench.drafts.of(survey)) is None:
        raise NlgError("the phrases are still being drafted; try again in a moment")
    return bench.lines(survey, drafted)


def phrases(
    bench: Bench,
    table: str,
    show: Literal["all", "waiting", "approved", "hidden"] = "all",
    search: str = "",
    only: list[str] | None = None,
    limit: Annotated[int, Field(ge=0)] = 20,
) -> Json:
    """`only` are the ids of the lines to give, in their order, whatever they have become."""
    survey = bench.survey(table)
    if (drafted := bench.drafts.of(survey)) is None:
        return {"drafting": True}
    lines = bench.lines(survey, drafted)
    counts = Counter(line.state for line in lines.all.values())
    found = [
        line
        for line in lines.all.values()
        if line.state in _SHOWN[show] and search.lower() in _words(line).lower()
    ]
    page = found[:limit] if only is None else _among(lines, only)
    return {
        "drafting": drafted.survey is not survey,
        "failure": drafted.failure,
        "private": survey.profile.is_private,
        "counts": {name: sum(map(counts.__getitem__, some)) for name, some in _SHOWN.items()},
        "found": len(found),
        "digest": lines.digest,
        "lines": [_card(lines, line) for line in page],
    }


def sample(bench: Bench, table: str, id: str, label: str, text: str) -> Json:
    lines = lines_of(bench, table)
    return sampled(lines, typed(lines[id], label, text))


def _among(lines: Lines, ids: list[str]) -> list[Line]:
    """A column that was hidden or shown may have moved to the other group."""
    by_column = {line.column: line for line in lines.all.values() if isinstance(line, ColumnLine)}
    found = (lines.all.get(one) or by_column.get(one.split(" ", 2)[-1]) for one in ids)
    return list({line.id: line for line in found if line}.values())


def _words(line: Line) -> str:
    return f"{line.column if isinstance(line, ColumnLine) else ''} {line.label} {line.text}"


def _card(lines: Lines, line: Line) -> Json:
    card: Json = {"id": line.id, "state": line.state, "label": line.label, "text": line.text}
    try:
        card |= sampled(lines, line)
    except NlgError as error:
        card |= {"samples": [], "error": str(error)}
    if isinstance(line, RowLine):
        return card | {"kind": "row", "wholeRows": line.whole_rows}
    if not isinstance(line, ColumnLine):
        offers = [{"text": option.text} for option in line.entry.options]
        return card | {"kind": "sentence", "shape": line.shape.fields(), "offers": offers}
    row, trust = lines.rows.get(line.whole_rows), None
    if line.rating:
        is_natural = line.rating.natural >= _NATURAL
        trust = "doubtful" if line.rating.is_doubtful else "likely" if is_natural else "stiff"
    others = (one for one in line.offers if one.says not in ("", line.text))
    picks = [{"text": one.says, "doubtful": one.is_doubtful} for one in others]
    return card | {
        "kind": "column",
        "column": line.column,
        "wholeRows": line.whole_rows,
        "needsRow": line.whole_rows and row is not None and row.state is State.WAITING,
        "isOwner": line.column in lines.survey.profile.hints.owner,
        "trust": trust,
        "offers": picks[:_MOST_OFFERS],
    }
