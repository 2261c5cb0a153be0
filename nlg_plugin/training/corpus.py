"""Reads the frame corpus (training/frames/README.md) and fills its frames with sample rows."""

import random
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from nlg_plugin.english.grammar import singular
from nlg_plugin.english.headers import label_of
from nlg_plugin.errors import NlgError
from nlg_plugin.profile.facts import Content, Fact, Kind, Position
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.values import fact_of
from nlg_plugin.training.json_lines import read_records
from nlg_plugin.wording.screen import closes_with_value, opens_with_value, refusal

Split = Literal["train", "dev", "test"]
Example = tuple[Content, Frame]

_WRITTEN_UNIT = re.compile(
    r"%| (?:square )?(?:(?:kilo|centi|milli|mega|giga|tera)?(?:gram|met(?:re|er)|lit(?:re|er)|byte"
    r"|watt(?:[ -]hour)?|second|bit|hertz)s?|(?:pound|ounce|tonne|mile|acre|hectare|minute|hour|day"
    r"|week|month|year|(?:US )?dollar|euro)s?|feet|foot|inch(?:es)?|per ?cent|kg|km/h|km|cm|mm|mg"
    r"|ml|mph|kWh|kW|MW|[GMT]B|Mbps|[GM]Hz|mAh|degrees(?: Celsius| Fahrenheit)?)"
    r"(?: (?:per|an) (?:hour|second))?\b"
)


@dataclass(frozen=True)
class Sentence:
    """A frame, and the values that it is bound to, if any."""

    frame: Frame
    values: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Schema:
    table: str
    columns: Mapping[str, list[str]]
    aliases: Mapping[str, list[str]]
    sentences: tuple[Sentence, ...]
    traps: tuple[Sentence, ...]


def split_of(table: str) -> Split:
    """Fixed by the table's name, so that a schema stays on its side as the corpus grows."""
    bucket = zlib.crc32(table.encode()) % 25
    return "test" if bucket == 0 else "dev" if bucket == 1 else "train"


def read_schemas(folder: Path, split: Split | None = None) -> list[Schema]:
    schemas = read_records(folder, _schema)
    chosen = [schema for schema in schemas if split in (None, split_of(schema.table))]
    if not chosen:
        raise NlgError(f"{folder} has no schemas for this split; name a folder of .jsonl frames")
    return chosen


def _schema(record: dict[str, Any]) -> Schema:
    keys = list(record["columns"])
    sentences = [Sentence(Frame.parse(text, keys)) for text in record["frames"]]
    for special in record.get("special", []):
        sentences += [Sentence(Frame.parse(t, keys), special["values"]) for t in special["frames"]]
    traps = tuple(Sentence(Frame.parse(text, keys)) for text in record.get("traps", []))
    aliases = record.get("aliases", {})
    return Schema(record["table"], record["columns"], aliases, tuple(sentences), traps)


def sample_content(schema: Schema, rng: random.Random, values: Mapping[str, str]) -> Content:
    """One row with every column, under a random mix of headers."""
    row = rng.randrange(min(map(len, schema.columns.values())))
    facts: list[Fact] = []
    for column, cells in schema.columns.items():
        taken = {*schema.columns, *(fact.key for fact in facts)}
        aliases = [alias for alias in schema.aliases.get(column, []) if alias not in taken]
        header = rng.choice(aliases) if aliases and rng.random() < 0.4 else column
        fact = fact_of(header, values.get(column, cells[row]))
        if " and " in values.get(column, ""):
            fact = replace(fact, kind=Kind.LIST)
        facts.append(fact)
    return Content(tuple(facts), label_of(schema.table))


def fill(schema: Schema, sentence: Sentence, rng: random.Random) -> Example | None:
    """An example that the serving rules would pass, or None when a few draws give none."""
    for _ in range(4):
        content = sample_content(schema, rng, sentence.values)
        frame = _without_units(sentence.frame, content)
        if frame and refusal(frame, content, frame.plan) is None:
            return content, frame
    return None


def examples(schemas: list[Schema], rng: random.Random) -> Iterator[Example]:
    for schema in schemas:
        for sentence in schema.sentences:
            if example := fill(schema, sentence, rng):
                yield example


def with_focus(example: Example, rng: random.Random) -> Example:
    """Read a frame as an answer: one that opens or closes with a value shows that position."""
    content, frame = example
    positions: list[Position] = []
    if opens_with_value(frame):
        positions.append("first")
    if closes_with_value(frame, content.facts[frame.plan[-1]]):
        positions.append("last")
    if not positions or rng.random() < 0.15:
        return example
    # Frames that open with another column than the row's name are scarce, so they teach "first".
    answer = "first" if "first" in positions and frame.plan[0] != 0 else positions[-1]
    if len(positions) == 2 and rng.random() < 0.25:
        answer = rng.choice(positions)
    focus = frame.plan[0 if answer == "first" else -1]
    return replace(content, focus=focus, answer=answer), frame


def _without_units(frame: Frame, content: Content) -> Frame | None:
    """Code writes a header's unit into the value, so the frame must not write it again."""
    words = list(frame.words)
    for at, index in enumerate(frame.plan):
        fact = content.facts[index]
        if fact.kind is Kind.AMOUNT:
            if words[at + 1].startswith("-"):
                return None
            if unit := _WRITTEN_UNIT.match(words[at + 1]):
                words[at + 1] = words[at + 1][unit.end() :]
            if fact.value[0] in "$£€":
                words[at] = words[at].removesuffix(fact.value[0])
        elif fact.kind is Kind.ONE and (noun := re.match(r" ([a-z]+)", words[at + 1])):
            words[at + 1] = f" {singular(noun[1])}{words[at + 1][noun.end() :]}"
    return Frame(tuple(words), frame.plan)
