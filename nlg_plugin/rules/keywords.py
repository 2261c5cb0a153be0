"""Reads the `keywords`, `pos` and `like` keys of a rule."""

import logging
from collections.abc import Callable, Sequence

from nlg_plugin.errors import NlgError
from nlg_plugin.models.keywords.composition import MOST_KEYWORDS
from nlg_plugin.models.keywords.tagger import MissingTagger, template_like
from nlg_plugin.models.keywords.template import PosTemplate
from nlg_plugin.rules.brief import Brief
from nlg_plugin.rules.specs import RuleSpec
from nlg_plugin.rules.yaml_file import Node

logger = logging.getLogger(__name__)


def read_brief(spec: RuleSpec, node: Node, columns: Sequence[str]) -> Brief | None:
    """The columns that the rule's `focus`, `say` and `plan` name are keywords too."""
    if spec.keywords is None:
        for key in spec.model_fields_set & {"pos", "like"}:
            raise node.at(key).error(f"`{key}` needs `keywords`; add them")
        return None
    words, values = [], []
    for at, text in enumerate(map(str.strip, spec.keywords)):
        if text.startswith("{") and text.endswith("}") and text[1:-1].strip():
            values.append(text[1:-1])
        elif "{" in text or "}" in text:
            fix = "make each a keyword of its own"
            raise node.at("keywords", at).error(f"{text!r} mixes a value with words; {fix}")
        else:
            words.append(text)
    bare = [word for word in words if word in columns and word not in values]
    words = [word for word in words if word not in bare]
    stated = [column for column in (*spec.focus, *spec.say, *spec.plan) if column in columns]
    values = list(dict.fromkeys([*values, *bare, *stated]))
    if not 0 < len(words) + len(values) <= MOST_KEYWORDS:
        raise node.at("keywords").error(f"`keywords` takes 1 to {MOST_KEYWORDS} items")
    templates = _templates(spec.pos, node.at("pos"), PosTemplate.parse)
    try:
        templates += _templates(spec.like, node.at("like"), template_like)
    except MissingTagger as error:
        logger.warning("%s; until then the fallback is served.", node.at("like").error(str(error)))
        return Brief(spec.response, tuple(words), tuple(values), lacks=str(error))
    return Brief(spec.response, tuple(words), tuple(values), tuple(templates))


def _templates(
    texts: list[str], node: Node, read: Callable[[str], PosTemplate]
) -> list[PosTemplate]:
    templates = []
    for at, text in enumerate(texts):
        try:
            templates.append(read(text))
        except MissingTagger:
            raise
        except NlgError as error:
            raise node.at(at).error(str(error)) from error
    return templates
