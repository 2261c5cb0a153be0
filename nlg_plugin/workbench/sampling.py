"""Checks a wording that a person typed, and says it of a few rows as a reply would."""

from dataclasses import replace

from nlg_plugin.errors import NlgError, suggest
from nlg_plugin.planning.shapes import Need
from nlg_plugin.profile.facts import Content, Kind
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.phrase import Phrase
from nlg_plugin.profile.words import Words
from nlg_plugin.wording.approved import ApprovedWording, Group
from nlg_plugin.wording.naming import columns_in
from nlg_plugin.wording.phrase_checks import refusal
from nlg_plugin.wording.statements import phrase_for
from nlg_plugin.wording.writer import Writer, by_grammar
from nlg_plugin.workbench import Json
from nlg_plugin.workbench.lines import ColumnLine, Line, Lines, RowLine, SentenceLine
from nlg_plugin.workbench.survey import Survey, of_other_rows, sample_facts


def typed(line: Line, label: str, text: str) -> Line:
    label, text = " ".join(label.split()), " ".join(text.split())
    if "{" in label or "}" in label:
        raise NlgError("a label or a noun is plain words; take out the braces")
    if isinstance(line, ColumnLine) and not label:
        raise NlgError("the label is empty; say what the column holds")
    return replace(line, label=label, text=text)


def sampled(lines: Lines, line: Line) -> Json:
    """Raises the reason why the line cannot be saved, if there is one."""
    if isinstance(line, RowLine):
        return {"samples": _names(lines.survey, line)}
    if isinstance(line, SentenceLine):
        return {"samples": _sentences(lines.survey, line)}
    if not lines[line.id].text:
        return {"samples": []}
    phrase, sheet = Phrase.parse([line.text, *line.more]), lines.survey.sheets[line.whole_rows]
    samples = _phrases(lines, line, phrase)
    is_checked = line.column in sheet.columns and line.text != lines[line.id].text
    caution = refusal(phrase, line.column, sheet) if is_checked else None
    return {"samples": samples, "caution": caution}


def sample_of(text: str, content: Content) -> Json:
    """With the cells that the page marks in it."""
    return {"text": text, "values": [f.value for f in content.facts if f.kind is not Kind.YES_NO]}


def _names(survey: Survey, line: RowLine) -> list[Json]:
    if not line.text:
        return []
    columns, stated = columns_in(line.text), {column for _, column in survey.stating}
    for column in columns:
        if column not in stated:
            raise NlgError(f"no reply states {column!r}; {suggest(column, sorted(stated))}")
    frame = Frame.parse(line.text, columns)
    if not columns or len(set(columns)) < len(columns):
        raise NlgError('a name has each of its columns once, in braces, as in "order {id}"')
    found = (sample_facts(samples, columns, columns[0]) for samples in survey.samples.values())
    return [sample_of(frame.fill(facts), Content(facts)) for facts in next(filter(None, found), [])]


def _sentences(survey: Survey, line: SentenceLine) -> list[Json]:
    need = next(need for need in survey.needs if need.shape == line.shape)
    keys = [fact.key for fact in need.request.content.facts]
    frame = Frame.parse(line.text, keys)
    if unsaid := [key for at, key in enumerate(keys) if at not in frame.plan]:
        raise NlgError(f"this wording does not state {{{unsaid[0]}}}; add it")
    varied = next(iter(line.shape.yes_no), line.shape.focus or keys[0])
    requests = of_other_rows(need.request, survey.samples[need.rule], varied)
    return [sample_of(frame.fill(one.content.facts), one.content) for one in requests]


def _phrases(lines: Lines, line: ColumnLine, phrase: Phrase) -> list[Json]:
    survey, row = lines.survey, lines.rows[line.whole_rows]
    own = Words(labels={line.column: line.label}, phrases={line.column: phrase})
    words = replace(own, noun=row.label or None, drafted_names=(row.text,) if row.text else ())
    writer = Writer(approved=ApprovedWording(groups=(Group(survey.table, row.whole_rows, words),)))
    needs = survey.stating[line.whole_rows, line.column]

    def fits(need: Need) -> bool:
        facts = need.request.content.facts
        return any(phrase_for(fact, own) for fact in facts if fact.key == line.column)

    if not (fitting := list(filter(fits, needs))):
        form = '"{it} costs {}."' if phrase.is_yes_no else '"{it} is open.|{it} is closed."'
        held = "no yes or no" if phrase.is_yes_no else "yes or no"
        raise NlgError(f"this column holds {held}; write its phrase like {form}")
    named = (n for n in fitting if writer.approved.words(survey.table, n.request.content))
    need, samples = next(named, fitting[0]), []
    for request in of_other_rows(need.request, survey.samples[need.rule], line.column):
        whole = writer.with_approved_words(replace(request, words=own.over(request.words)))
        text = by_grammar(whole).frames[0].fill(request.content.facts)
        samples.append(sample_of(text, request.content))
    return samples
