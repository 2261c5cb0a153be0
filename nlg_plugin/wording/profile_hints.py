"""A table's profile as the hints of a rules file."""

from typing import Any

from ruamel.yaml.comments import CommentedMap

from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.types import Family
from nlg_plugin.profile.words import Words
from nlg_plugin.rules.rule import RuleSet
from nlg_plugin.rules.yaml_file import key_for
from nlg_plugin.wording.label_forms import spoken_label
from nlg_plugin.wording.naming import columns_in


def add_profile(hints: CommentedMap, profile: Profile, rules: RuleSet, drafted: Words) -> None:
    """Adds to a table's `hints` what they lack, and changes nothing that is there."""
    own, naming = profile.hints, profile.hints.naming or (profile.subject,)
    _add(hints, "row", drafted.noun or own.noun)
    if drafted.drafted_names and not own.subject:
        _add(hints, "name", drafted.drafted_names[0])
        naming = tuple(columns_in(drafted.drafted_names[0]))
    elif not own.subject and profile.subject not in profile.never_said | profile.secrets:
        _add(hints, "subject", profile.subject)
    columns = _child(hints, "columns")
    for column in profile.own_columns:
        entry, stated = _child(columns, column), (r.stated for r in rules.on(profile.name))
        if column in profile.secrets and not any(column in some for some in stated):
            _add(entry, "hidden", True)
        if parent := profile.parents.get(column):
            _add(entry, "refers_to", f"{parent.home.name}.{parent.column}")
        is_number = profile.types[column].family is Family.NUMBER
        plain = spoken_label(own.fact(column, "2" if is_number else "text"))
        _add(entry, "label", drafted.labels.get(column) or plain)
        if column not in naming and (phrase := drafted.phrases.get(column)):
            sentences = phrase.sentences
            _add(entry, "says", sentences if len(sentences) > 1 else sentences[0])
        kind = profile.types[column]
        if column in columns and column not in columns.ca.items and not entry.fa.flow_style():
            note = (
                f"{kind.family}; {kind.remedy()}" if kind.doubts and kind.has_size else kind.family
            )
            columns.yaml_add_eol_comment(" ".join(note.split()), column, column=0)


def _child(parent: CommentedMap, name: str) -> CommentedMap:
    child: CommentedMap = parent.setdefault(key_for(parent, name), CommentedMap())
    return child


def _add(mapping: CommentedMap, key: str, value: Any) -> None:
    if key not in mapping:
        mapping[key] = value
