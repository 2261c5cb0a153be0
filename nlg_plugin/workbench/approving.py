"""Saves what a person did to a table's wording: in the wording file, or as hints of the rules."""

from collections.abc import Sequence

from ruamel.yaml.comments import CommentedMap

from nlg_plugin.errors import NlgError
from nlg_plugin.rules.offering import constant_scope
from nlg_plugin.rules.rule import RuleSet
from nlg_plugin.rules.yaml_file import Node, block, inline
from nlg_plugin.wording.approved import read_entries
from nlg_plugin.wording.specs import WordingFile
from nlg_plugin.workbench.bench import Bench
from nlg_plugin.workbench.documents import child, put, unshared
from nlg_plugin.workbench.lines import ColumnLine, Line, Lines, RowLine, SentenceLine, State
from nlg_plugin.workbench.review import lines_of
from nlg_plugin.workbench.sampling import sampled, typed

Hints = dict[str, object]


def save_line(bench: Bench, table: str, id: str, label: str, text: str, approved: bool) -> None:
    """A label, noun or name that was changed becomes a hint, so that every reply has it."""
    lines = lines_of(bench, table)
    old, new = lines[id], typed(lines[id], label, text)
    sampled(lines, new)
    hints = _changed_hints(lines, old, new)

    def hint(rules: CommentedMap) -> None:
        mapping = hints_of(rules, table, new.column if isinstance(new, ColumnLine) else None)
        for key, value in hints.items():
            put(mapping, key, value)

    is_signed = old.state in (State.WAITING, State.APPROVED)
    is_same = (old.label, old.text) == (new.label, new.text)
    verb = "Edited" if not is_same else "Approved" if approved else "Withdrew"
    bench.save(
        f"{verb} {_title(new)}",
        rules=hint if hints else None,
        wording=(lambda file: _sign(bench, file, lines, [new], approved)) if is_signed else None,
    )


def approve_all(bench: Bench, table: str, digest: str) -> None:
    lines = lines_of(bench, table)
    if digest != lines.digest:
        raise NlgError("the drafts have changed since they were shown; read them again first")
    bench.save(
        f"Approved all of {table}",
        wording=lambda file: _sign(bench, file, lines, lines.waiting, True),
    )


def hide(bench: Bench, table: str, column: str, hidden: bool) -> None:
    def leaves_something(rules: RuleSet) -> None:
        with bench.kb.snapshot() as kb:
            for rule in rules.on(table):
                constant_scope(rule, rules, kb.view(rule.view, rules.hints))

    bench.save(
        f"{'Hid' if hidden else 'Showed'} {column}",
        rules=lambda rules: put(hints_of(rules, table, column), "hidden", hidden),
        check=leaves_something,
    )


def hints_of(rules: CommentedMap, table: str, column: str | None = None) -> CommentedMap:
    if "tables" not in rules:
        rules.insert(int("version" in rules), "tables", CommentedMap())
    hints = child(child(rules, "tables"), table)
    return hints if column is None else child(child(hints, "columns"), column, on_one_line=True)


def _title(line: Line) -> str:
    if isinstance(line, ColumnLine):
        return line.column
    return "the row's name" if isinstance(line, RowLine) else "a sentence"


def _says(line: ColumnLine) -> str | list[str]:
    return [line.text, *line.more] if line.more else line.text


def _changed_hints(lines: Lines, old: Line, new: Line) -> Hints:
    hints: Hints = {}
    if isinstance(new, ColumnLine):
        hints |= {"label": new.label} if new.label != old.label else {}
        hints |= {"says": _says(new)} if old.state is State.OWN and new.text != old.text else {}
    elif isinstance(new, RowLine):
        # A hint holds for the whole table, and a cast list has two kinds of row.
        own, is_whole = lines.survey.profile.hints, len(lines.rows) == 1 or old.state is State.OWN
        if new.label != old.label and (is_whole or own.row):
            hints["row"] = new.label or None
        if new.text != old.text and (is_whole or own.row_name):
            hints["name"] = new.text or None
    return hints


def _sign(
    bench: Bench, file: CommentedMap, lines: Lines, some: Sequence[Line], approved: bool
) -> None:
    shapes = [shape for shape, _ in read_entries(Node(file, bench.project.wording, 1, "the file"))]
    for line in some:
        sample = next((one["text"] for one in sampled(lines, line)["samples"]), None)
        if isinstance(line, SentenceLine):
            is_new = line.shape not in shapes
            entry = _new_entry(file, line) if is_new else file["wordings"][shapes.index(line.shape)]
            _sign_option(entry, line, sample, approved)
            continue
        group = _group(file, lines, line.whole_rows)
        if isinstance(line, RowLine):
            _sign_row(group, line, approved)
            continue
        phrase = child(child(group, "columns"), line.column, on_one_line=True)
        fields = {"says": _says(line), "label": line.label, "sample": sample, "approved": approved}
        for key, value in fields.items():
            put(phrase, key, value)


def _group(file: CommentedMap, lines: Lines, whole_rows: bool) -> CommentedMap:
    for group in file.get("phrases", ()):
        if (str(group["table"]), group.get("whole_rows", False)) == (
            lines.survey.table,
            whole_rows,
        ):
            return unshared(group)
    group = CommentedMap(table=lines.survey.table, **({"whole_rows": True} if whole_rows else {}))
    _sign_row(group, lines.rows[whole_rows], False)
    block(file, "phrases").append(group)
    put(file, "version", WordingFile.VERSION)
    return group


def _sign_row(group: CommentedMap, line: RowLine, approved: bool) -> None:
    row = child(group, "row", on_one_line=True)
    put(row, "noun", line.label or None)
    put(row, "name", line.text or None)
    put(row, "approved", approved)


def _new_entry(file: CommentedMap, line: SentenceLine) -> CommentedMap:
    entry = CommentedMap({key: inline(value) for key, value in line.shape.fields().items()})
    options = (option.model_dump(exclude_none=True) for option in line.entry.options)
    entry["options"] = [CommentedMap(option) for option in options]
    block(file, "wordings").append(entry)
    if line.shape.response:
        put(file, "version", WordingFile.VERSION)
    return entry


def _sign_option(
    entry: CommentedMap, line: SentenceLine, sample: str | None, approved: bool
) -> None:
    """Picking another option approves that one in its place."""
    options = [unshared(option) for option in unshared(entry)["options"]]
    picked = next((one for one in options if one["text"] == line.text), options[line.at])
    if picked["text"] != line.text:
        put(picked, "text", line.text)
        put(picked, "sample", sample)
        put(picked, "drafted_by", None)
    for option in [options[line.at]] if approved else options:
        put(option, "approved", False)
    put(picked, "approved", approved)
    if not approved and picked is not options[0]:  # the first is the one that is shown
        entry["options"].insert(0, entry["options"].pop(options.index(picked)))
