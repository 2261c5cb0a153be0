"""Reads model answers (training/answers/README.md): the best sentence for a question's facts."""

from pathlib import Path
from typing import Any

from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.values import list_fact
from nlg_plugin.training.corpus import Example, Split, split_of
from nlg_plugin.training.json_lines import read_records


def read_answers(path: Path, split: Split) -> list[Example]:
    """Each content holds the stated columns only, in the table's order, as a reply's does."""
    tables = read_records(path, lambda record: (record["table"], _examples(record)))
    return [example for name, examples in tables if split_of(name) == split for example in examples]


def _examples(record: dict[str, Any]) -> list[Example]:
    hints, columns = TableHints(record["table"]), list(record["columns"])
    row = {column: hints.fact(column, cells[0]) for column, cells in record["columns"].items()}
    subject = hints.sure_subject(row)
    examples = []
    for answer in record["answers"]:
        stated = [columns[at] for at in sorted(Frame.parse(answer["text"], columns).plan)]
        focus, facts = answer["focus"], dict(row)
        if several := answer.get("several"):
            facts[focus] = list_fact([hints.fact(focus, cell) for cell in several], len(several))
        content = hints.content([facts[c] for c in stated], subject, focus, answer.get("answer"))
        examples.append((content, Frame.parse(answer["text"], stated)))
    return examples
