"""Reads WebNLG's XML (Gardent et al. 2017), and the plans of the enriched release."""

import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from xml.parsers import expat

from nlg_plugin.english.accents import unaccented
from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.profile.triples import triple_fact
from nlg_plugin.training.datasets.entry import Entry, Reference

# The categories of the 2017 test set that its training set lacks.
UNSEEN = ("Artist", "Athlete", "CelestialBody", "MeanOfTransportation", "Politician")

_REPEATS = ("testdata_no_lex.xml", "testdata_unseen_with_lex.xml")  # of testdata_with_lex.xml


@dataclass
class _Lex:
    text: str = ""
    order: list[str] = field(default_factory=list)


@dataclass
class _Record:
    place: str
    category: str
    eid: str
    triples: list[str] = field(default_factory=list)
    texts: dict[str, _Lex] = field(default_factory=dict)

    @property
    def key(self) -> tuple[str, int, str]:
        return self.category, len(self.triples), self.eid


def read_webnlg(path: Path, split: str, plans: Path | None = None) -> list[Entry]:
    """`path` and `plans` are each an XML file, a .tar.gz, or a folder that holds them."""
    records = _records(path, split)
    if split == "test":  # the order of the challenge's outputs
        records.sort(key=lambda record: (len(record.eid), record.eid))
    planned = {record.key: record for record in _records(plans, split)} if plans else {}
    return [_entry(record, planned.get(record.key, record), split) for record in records]


def _entry(record: _Record, planned: _Record, split: str) -> Entry:
    if not record.triples:
        raise NlgError(f"{record.place}: bad record (an entry with no <mtriple>); correct it")
    facts = []
    for triple in record.triples:
        subject, predicate, value = triple.split(" | ", 2)
        facts.append(triple_fact(_name(subject), predicate.strip(), _name(value)))
    references = tuple(
        Reference(lex.text, _plan(record.triples, planned.texts.get(lid, lex).order))
        for lid, lex in record.texts.items()
        if lex.text
    )
    group = "" if split != "test" else "unseen" if record.category in UNSEEN else "seen"
    return Entry(Content(tuple(facts)), references, record.category, group)


def _name(text: str) -> str:
    """DBpedia's `"100305.0"(minutes)` is `100305.0 (minutes)`."""
    return " ".join(re.sub(r'_|"(?:@en\b)?', " ", text).split()) or text.strip()


def _plan(triples: list[str], order: list[str]) -> Plan | None:
    """The two releases differ in punctuation."""
    unused: list[str | None] = [_letters(triple) for triple in triples]
    plan = []
    for triple in map(_letters, order):
        if triple in unused:
            plan.append(unused.index(triple))
            unused[plan[-1]] = None
    return tuple(plan) or None


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unaccented(text)).lower()


def _records(path: Path, split: str) -> list[_Record]:
    try:
        records = [r for name, xml in _files(path, split) for r in _Parser(name).parse(xml)]
    except (OSError, EOFError, tarfile.TarError) as error:
        raise NlgError(f"cannot read {path} ({first_line(error)}); check the path") from error
    if not records:
        raise NlgError(f"{path} has no WebNLG entries for {split}; name the release's folder")
    return records


def _files(path: Path, split: str) -> Iterator[tuple[str, bytes]]:
    def wanted(name: PurePath) -> bool:
        is_english = "de" not in name.parts and "ru" not in name.parts
        return name.suffix == ".xml" and split in name.parts and is_english

    if path.suffix == ".xml":
        yield str(path), path.read_bytes()
    elif not path.is_dir():
        with tarfile.open(path) as archive:
            members = {
                member.name: file.read()
                for member in archive
                if wanted(PurePath(member.name)) and (file := archive.extractfile(member))
            }
        yield from (
            (f"{path}/{n}", members[n]) for n in sorted(members) if not n.endswith(_REPEATS)
        )
    elif unpacked := [f for f in path.rglob("*.xml") if wanted(f.relative_to(path.parent))]:
        yield from ((str(f), f.read_bytes()) for f in sorted(unpacked) if f.name not in _REPEATS)
    else:
        for packed in sorted(path.glob("*.tar.gz")):
            yield from _files(packed, split)


class _Parser:
    """On expat, since ElementTree does not know an element's line."""

    def __init__(self, name: str) -> None:
        self._name, self._text, self._lex = name, "", _Lex()
        self._records: list[_Record] = []
        self._expat = expat.ParserCreate()
        self._expat.StartElementHandler = self._open
        self._expat.EndElementHandler = self._close
        self._expat.CharacterDataHandler = self._read

    def parse(self, xml: bytes) -> list[_Record]:
        try:
            self._expat.Parse(xml, True)
        except expat.ExpatError as error:
            reason = expat.ErrorString(error.code)
            raise NlgError(f"{self._place}: not valid XML ({reason}); correct it") from error
        return self._records

    @property
    def _place(self) -> str:
        return f"{self._name}:{self._expat.CurrentLineNumber}"

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        self._text = ""
        if tag == "entry":
            category, eid = attributes.get("category", ""), attributes.get("eid", "")
            self._records.append(_Record(self._place, category, eid))
        elif tag == "lex" and self._records:
            texts, self._lex = self._records[-1].texts, _Lex()
            lid = attributes.get("lid", "")
            texts[f"{lid} {len(texts)}" if lid in texts else lid] = self._lex

    def _read(self, text: str) -> None:
        self._text += text

    def _close(self, tag: str) -> None:
        text, self._text = " ".join(self._text.split()), ""
        if tag == "mtriple" and self._records:
            if text.count(" | ") < 2:
                raise NlgError(f"{self._place}: bad record; write `subject | predicate | object`")
            self._records[-1].triples.append(text)
        elif tag == "striple":
            self._lex.order.append(text)
        elif tag in ("text", "lex") and text:
            self._lex.text = text
