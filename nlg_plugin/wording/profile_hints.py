"""A table's profile as the hints of a rules file."""

from typing import Any

from ruamel.yaml.comments import CommentedMap
from tqdm import tqdm

from nlg_plugin.errors import NlgError
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.profile import Profile
from nlg_plugin.query.scope import Scope
from nlg_plugin.rules.offering import rule_for_asking
from nlg_plugin.rules.rule import RuleSet
from nlg_plugin.wording.phrase_drafting import Model, TableDrafter


def add_profile(
    hints: CommentedMap, kb: Snapshot, rules: RuleSet, table: str, model: Model | None
) -> None:
    """Adds to a table's `hints` what they lack, and changes nothing that is there."""
    profile = kb.profile(rules.hints(table))
    unsaid, own = profile.never_said | profile.secrets, profile.hints
    shown = tuple(column for column in profile.columns if column not in unsaid)
    naming, drafter = own.naming or (profile.subject,), None
    if model and shown:
        rows = kb.within(profile, Scope(shown, rule_for_asking(rules, table).constants))
        drafter = TableDrafter(model, rows.samples(are_private=profile.is_private), shown)
    noun, name = drafter.row() if drafter and not (own.row and own.row_name) else (None, None)
    _add(hints, "row", noun or own.noun)
    if name and not own.subject and (used := _columns_in(name, profile)):
        _add(hints, "name", name)
        naming = used
    elif not own.subject and shown:
        _add(hints, "subject", profile.subject)
    columns = _child(hints, "columns")
    for column in tqdm(profile.columns, table, unit=" columns", disable=drafter is None):
        entry, hint = _child(columns, column), own.column(column)
        wants_phrase = column not in (*unsaid, *naming) and not hint.says
        drafted = drafter.column(column) if drafter and wants_phrase else None
        if column in profile.secrets and not any(column in rule.stated for rule in rules.on(table)):
            _add(entry, "hidden", True)
        _add(entry, "label", drafted.label if drafted else own.column_label(column))
        if drafted:
            _add(entry, "says", drafted.phrase.sentences[0])
        kind = profile.types[column]
        if column in columns and column not in columns.ca.items and not entry.fa.flow_style():
            note = (
                f"{kind.family}; {kind.remedy()}" if kind.doubts and kind.has_size else kind.family
            )
            columns.yaml_add_eol_comment(" ".join(note.split()), column, column=0)


def _columns_in(name: str, profile: Profile) -> tuple[str, ...]:
    try:
        return tuple(profile.columns[at] for at in Frame.parse(name, profile.columns).plan)
    except NlgError:
        return ()


def _child(parent: CommentedMap, name: str) -> CommentedMap:
    """A header such as 2019 may be written without quotes."""
    key = next((key for key in parent if str(key) == name), name)
    child: CommentedMap = parent.setdefault(key, CommentedMap())
    return child


def _add(mapping: CommentedMap, key: str, value: Any) -> None:
    if key not in mapping:
        mapping[key] = value
