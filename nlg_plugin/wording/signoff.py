"""Drafts phrases, and the sentences that they cannot make, into the file that a team approves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ruamel.yaml.comments import CommentedMap

from nlg_plugin.english.grammar import capitalize
from nlg_plugin.profile.facts import Content, Fact, Kind
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.phrase import IT, VALUE, Clause, Phrase
from nlg_plugin.profile.words import NO_WORDS, Words
from nlg_plugin.rules.yaml_file import Node, block, inline, parse_yaml, read_yaml, write_yaml
from nlg_plugin.wording.approved import ApprovedWording, Shape, read_entries, read_groups
from nlg_plugin.wording.label_forms import forms_of, spoken_label
from nlg_plugin.wording.naming import columns_in, noun_of
from nlg_plugin.wording.request import SentenceRequest
from nlg_plugin.wording.specs import WordingFile
from nlg_plugin.wording.statements import fitted
from nlg_plugin.wording.writer import Writer, by_grammar
from nlg_plugin.wording.yes_no_forms import both_answers

NEW_FILE = f"""\
# Read each line, edit it if you like, and set `approved: true` on those that the bot may say.
# Keep every {{placeholder}}. Drafting again only adds lines.
version: {WordingFile.VERSION}
phrases: []
wordings: []
"""


Needs = Sequence[tuple[Shape, SentenceRequest]]


def draft(path: Path, needs: Needs, writer: Writer, *, by_phrase: bool) -> int:
    """Add what the file lacks, and return how many phrases and sentences that is. Edits stay."""
    file = read_yaml(path) if path.exists() else parse_yaml(NEW_FILE.encode(), path)
    added = add_drafts(file, needs, writer, by_phrase=by_phrase)
    if added or not path.exists():
        write_yaml(path, file.value, "--wording")
    return added


def add_drafts(file: Node, needs: Needs, writer: Writer, *, by_phrase: bool) -> int:
    """The same in memory."""
    known, document, added = {shape for shape, _ in read_entries(file)}, file.value, 0
    needs = _unsettled([(s, r) for s, r in needs if known.isdisjoint({s, s.of_any_rule()})])
    if by_phrase:
        added = _add_groups(file, needs, writer)
        whole = Writer(approved=ApprovedWording(groups=read_groups(file, every=True)))
        needs = [(s, r) for s, r in needs if not whole.settled(r) or _has_stock(r, writer)]
    most_varied = dict(sorted(needs, key=lambda need: need[1].variety))
    entries = [
        _entry(shape, most_varied[shape], writer)
        for shape in dict(needs)
        if not most_varied[shape].content.optional
    ]
    if entries:
        block(document, "wordings").extend(entries)
    if any("response" in entry for entry in entries):
        document["version"] = WordingFile.VERSION
    return added + len(entries)


def add_phrases(file: Node, needs: Needs, writer: Writer) -> int:
    """Only the phrases."""
    return _add_groups(file, _unsettled(needs), writer)


def _add_groups(file: Node, needs: Needs, writer: Writer) -> int:
    return sum(_add_group(file, requests, writer) for requests in _by_group(needs))


def _unsettled(needs: Needs) -> Needs:
    writer = Writer()
    return [(shape, request) for shape, request in needs if not writer.settled(request)]


def _by_group(needs: Needs) -> list[list[SentenceRequest]]:
    groups: dict[tuple[str, bool], list[SentenceRequest]] = {}
    for _, request in needs:
        if request.sheet and request.table:
            groups.setdefault((request.table, bool(request.sample.varying)), []).append(request)
    return list(groups.values())


def _add_group(file: Node, requests: Sequence[SentenceRequest], writer: Writer) -> int:
    """The samples are the requests' own, since a sheet has rows that these rules may not read."""
    samples = [request.sample for request in requests]
    singles = sorted(samples, key=lambda s: any(fact.kind is Kind.LIST for fact in s.facts))
    shown = {fact.key: sample for sample in reversed(singles) for fact in sample.facts}
    first, words = requests[0], NO_WORDS
    for request in requests:
        drafter = writer.drafter
        words = words.over(
            drafter.words(request.sample, request.words, request.sheet)
            if drafter
            else request.words
        )
    subjects = [f"{{{s.facts[s.subject].key}}}" for s in samples if s.subject is not None]
    names = (name for name in (words.name, *words.drafted_names, *subjects) if name)
    name = next((name for name in names if {*columns_in(name)} <= {*shown}), None)
    name = name if name and columns_in(name) else None
    groups = [(group.table, group.whole_rows) for group in read_groups(file)]
    key, added = (first.table, bool(first.sample.varying)), 0
    if key in groups:
        group = file.value["phrases"][groups.index(key)]
    else:
        group = CommentedMap(table=first.table, **({"whole_rows": True} if key[1] else {}))
        row = {"noun": noun_of(first.sample, words), "name": name, "approved": False}
        group["row"], added = inline({k: v for k, v in row.items() if v is not None}), 1
        block(file.value, "phrases").append(group)
        file.value["version"] = WordingFile.VERSION
    columns = group.setdefault("columns", CommentedMap())
    settled = {*map(str, columns), *(column for r in requests for column in r.words.phrases)}
    for column in dict.fromkeys([*(first.sheet.columns if first.sheet else ()), *shown]):
        if column in shown and column not in settled and columns_in(name or "") != [column]:
            columns[column] = inline(_phrase_line(column, shown[column], words, name))
            added += 1
    return added


def _phrase_line(column: str, sample: Content, words: Words, name: str | None) -> dict[str, object]:
    keys = [fact.key for fact in sample.facts]
    is_named = name and {*columns_in(name)} <= {*keys}
    it = Frame.parse(name, keys).fill(sample.facts) if name and is_named else "it"
    fact = sample.facts[keys.index(column)]
    fact = replace(fact, label=words.labels.get(column) or spoken_label(fact))
    phrase = words.phrases.get(column) or _by_label(fact)
    parts = (f"{fitted(clause, fact).text}.".split(VALUE) for clause in phrase.clauses)
    frames = (
        Frame((*(p.replace(IT, it) for p in some),), (0,) * (len(some) - 1)) for some in parts
    )
    said = " / ".join(capitalize(frame.fill([fact])) for frame in frames)
    return {"says": phrase.sentences[0], "label": fact.label, "sample": said, "approved": False}


def _by_label(fact: Fact) -> Phrase:
    forms = forms_of(fact)
    if fact.kind is not Kind.YES_NO:
        is_place = forms.predicate.startswith("is in ")
        return Phrase(
            (Clause.parse(f"{IT} {forms.predicate}" if is_place else capitalize(forms.closing)),)
        )
    return both_answers(forms.closing)


def _has_stock(request: SentenceRequest, writer: Writer) -> bool:
    said = request.plan or tuple(range(len(request.sample.facts)))
    return bool(writer.drafter and writer.drafter.stock(request.sample, said, bool(request.plan)))


def _entry(shape: Shape, request: SentenceRequest, writer: Writer) -> CommentedMap:
    drafted = writer.draft(request)
    authors = {f: request.model for f in (drafted.frames if drafted else ()) if not f.silent}
    if not request.is_keywords_alone:
        unphrased = replace(request, words=replace(request.words, phrases={}))
        authors.setdefault(by_grammar(unphrased).frames[0], "plain")
    # Open readings come last, since approving a whole table takes each entry's first option.
    for reading in drafted.readings if drafted else ():
        authors.setdefault(reading, request.model)
    entry = CommentedMap({key: inline(value) for key, value in shape.fields().items()})
    entry["options"] = [_option(frame, request.content.facts, by) for frame, by in authors.items()]
    return entry


def _option(frame: Frame, facts: Sequence[Fact], author: str) -> dict[str, object]:
    sample = " / ".join(dict.fromkeys(_both_answers(frame, facts)))
    return {"text": frame.show(facts), "sample": sample, "drafted_by": author, "approved": False}


def _both_answers(frame: Frame, facts: Sequence[Fact]) -> Iterator[str]:
    """Of a yes/no column, since both will be served."""
    for answer in ("yes", "no"):
        yield frame.fill([replace(f, value=answer) if f.kind is Kind.YES_NO else f for f in facts])
