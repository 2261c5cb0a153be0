"""Drafts phrases, and the sentences that they cannot make, into the file that a team approves."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from nlg_plugin.english.grammar import capitalize
from nlg_plugin.profile.facts import Content, Fact, Kind
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.phrase import IT, VALUE, Clause, Phrase
from nlg_plugin.profile.sheet import Sheet
from nlg_plugin.profile.words import Words
from nlg_plugin.rules.yaml_file import Node, read_yaml, write_yaml
from nlg_plugin.wording.approved import ApprovedWording, Shape, read_entries, read_groups
from nlg_plugin.wording.label_forms import forms_of
from nlg_plugin.wording.naming import columns_in, noun_of
from nlg_plugin.wording.request import SentenceRequest
from nlg_plugin.wording.specs import WordingFile
from nlg_plugin.wording.statements import fitted
from nlg_plugin.wording.writer import Writer, plain_frames

_NEW_FILE = f"""\
# Read each line, edit it if you like, and set `approved: true` on those that the bot may say.
# Keep every {{placeholder}}. Drafting again only adds lines.
version: {WordingFile.VERSION}
phrases: []
wordings: []
"""


def draft(
    path: Path, needed: Mapping[Shape, SentenceRequest], writer: Writer, *, by_phrase: bool
) -> int:
    """Add what the file lacks, and return how many phrases and sentences that is. Edits stay."""
    file = read_yaml(path) if path.exists() else Node(YAML().load(_NEW_FILE), path, 1, "the file")
    known, document = {shape for shape, _ in read_entries(file)}, file.value
    groups = read_groups(file)
    new = {s: r for s, r in needed.items() if s not in known and not Writer().settled(r)}
    added = 0
    for sheet, requests in _by_sheet(new).items() if by_phrase else ():
        added += _add_phrases(
            document, [(g.table, g.whole_rows) for g in groups], sheet, requests, writer
        )
    if by_phrase:
        whole = Writer(approved=ApprovedWording(groups=read_groups(file, every=True)))
        new = {s: r for s, r in new.items() if not whole.settled(r) or _has_stock(r, writer)}
    entries = [_entry(s, r, writer) for s, r in new.items() if not r.content.optional]
    if entries:
        _block(document, "wordings").extend(entries)
    if added or entries or not path.exists():
        write_yaml(path, document, "--wording")
    return added + len(entries)


def _by_sheet(needed: Mapping[Shape, SentenceRequest]) -> dict[Sheet, list[SentenceRequest]]:
    """The narrower of a table's sheets comes first, so that it is tried first."""
    requests: dict[Sheet, list[SentenceRequest]] = {}
    for request in needed.values():
        if request.sheet and request.table:
            requests.setdefault(request.sheet, []).append(request)
    return dict(sorted(requests.items(), key=lambda item: len(item[0].columns)))


def _add_phrases(
    document: CommentedMap,
    known: Sequence[tuple[str, bool]],
    sheet: Sheet,
    requests: Sequence[SentenceRequest],
    writer: Writer,
) -> int:
    first = requests[0]
    facts = {f.key: f for r in requests for f in r.sample.facts if f.kind is not Kind.LIST}
    facts = {**{f.key: f for r in requests for f in r.sample.facts}, **facts}
    facts = {
        key: sheet.facts.get(key, facts[key]) for key in [*sheet.facts, *facts] if key in facts
    }
    subjects = (
        r.sample.facts[r.sample.subject].key for r in requests if r.sample.subject is not None
    )
    subject = next(subjects, None)
    content = Content(
        (*facts.values(),), first.sample.table, subject=[*facts].index(subject) if subject else None
    )
    words = writer.drafter.words(content, first.words, sheet) if writer.drafter else first.words
    names = [words.name, *(n for n in words.drafted_names if {*columns_in(n)} <= {*facts})]
    name = next(filter(None, names), f"{{{subject}}}" if subject else None)
    key, added = (first.table, any(request.sample.varying for request in requests)), 0
    if key in known:
        group = document["phrases"][known.index(key)]
    else:
        group = CommentedMap(table=first.table, **({"whole_rows": True} if key[1] else {}))
        row = {"noun": noun_of(content, words), "name": name, "approved": False}
        group["row"], added = _inline({k: v for k, v in row.items() if v is not None}), 1
        _block(document, "phrases").append(group)
        document["version"] = WordingFile.VERSION
    columns = group.setdefault("columns", CommentedMap())
    settled = {*map(str, columns), *(column for r in requests for column in r.words.phrases)}
    it = Frame.parse(name, [*facts]).fill(content.facts) if name else "it"
    for fact in content.facts:
        if fact.key not in settled and columns_in(name or "") != [fact.key]:
            columns[fact.key], added = _inline(_phrase_line(fact, words, it)), added + 1
    return added


def _phrase_line(fact: Fact, words: Words, it: str) -> dict[str, object]:
    fact = replace(fact, label=words.labels.get(fact.key, fact.label))
    phrase = words.phrases.get(fact.key) or _by_label(fact)
    texts = (fitted(clause, fact).text for clause in phrase.clauses)
    frames = (
        Frame(tuple(capitalize(f"{t}.".replace(IT, it)).split(VALUE)), (0,) * t.count(VALUE))
        for t in texts
    )
    sample = " / ".join(frame.fill([fact]) for frame in frames)
    return {"says": phrase.sentences[0], "label": fact.label, "sample": sample, "approved": False}


def _by_label(fact: Fact) -> Phrase:
    forms = forms_of(fact)
    if fact.kind is not Kind.YES_NO:
        is_place = forms.predicate.startswith("is in ")
        return Phrase(
            (Clause.parse(f"{IT} {forms.predicate}" if is_place else capitalize(forms.closing)),)
        )
    frame = Frame(tuple(forms.closing.split(VALUE)), (0,))
    return Phrase.parse(["|".join(_both_answers(frame, [fact]))])


def _has_stock(request: SentenceRequest, writer: Writer) -> bool:
    said = request.plan or tuple(range(len(request.sample.facts)))
    return bool(writer.drafter and writer.drafter.stock(request.sample, said, bool(request.plan)))


def _entry(shape: Shape, request: SentenceRequest, writer: Writer) -> CommentedMap:
    drafted = writer.draft(request)
    authors = {f: request.model for f in (drafted.frames if drafted else ()) if not f.silent}
    unphrased = replace(request, words=replace(request.words, phrases={}))
    authors.setdefault(plain_frames(unphrased)[0], "plain")
    entry = CommentedMap({key: _inline(value) for key, value in shape.fields().items()})
    entry["options"] = [_option(frame, request.content.facts, by) for frame, by in authors.items()]
    return entry


def _option(frame: Frame, facts: Sequence[Fact], author: str) -> dict[str, object]:
    sample = " / ".join(dict.fromkeys(_both_answers(frame, facts)))
    return {"text": frame.show(facts), "sample": sample, "drafted_by": author, "approved": False}


def _both_answers(frame: Frame, facts: Sequence[Fact]) -> Iterator[str]:
    """Of a yes/no column, since both will be served."""
    for answer in ("yes", "no"):
        yield frame.fill([replace(f, value=answer) if f.kind is Kind.YES_NO else f for f in facts])


def _block(document: CommentedMap, key: str) -> CommentedSeq:
    items: CommentedSeq = document.setdefault(key, CommentedSeq())
    items.fa.set_block_style()
    return items


def _inline(value: Any) -> Any:
    if isinstance(value, list | dict):
        value = CommentedSeq(value) if isinstance(value, list) else CommentedMap(value)
        value.fa.set_flow_style()
    return value
