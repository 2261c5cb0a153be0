"""Reads the `keywords`, `pos` and `like` keys of a rule."""

import logging
from collections.abc import Callable, Mapping, Sequence

from nlg_plugin.errors import NlgError
from nlg_plugin.models.keywords.composition import MOST_KEYWORDS
from nlg_plugin.models.keywords.tagger import MissingTagger, template_like
from nlg_plugin.models.keywords.template import PosTemplate
from nlg_plugin.rules.brief import Brief
from nlg_plugin.rules.yaml_file import Node

logger = logging.getLogger(__name__)

KEYWORD_KEYS = ("keywords", "pos", "like")


def read_brief(
    keys: Mapping[str, Node], columns: Sequence[str], stated: Sequence[str]
) -> Brief | None:
    """`stated` are columns that the rule's other keys name, which are keywords too."""
    if "keywords" not in keys:
        for key in keys.keys() & KEYWORD_KEYS:
            raise keys[key].error(f"`{key}` needs `keywords`; add them")
        return None
    if not isinstance(keys["keywords"].value, list):
        raise keys["keywords"].error('`keywords` must be a list, such as [table, book, "{day}"]')
    words, values = [], []
    for item in keys["keywords"].items():
        text = item.text().strip()
        if text.startswith("{") and text.endswith("}") and text[1:-1].strip():
            values.append(text[1:-1])
        elif "{" in text or "}" in text:
            raise item.error(f"{text!r} mixes a value with words; make each a keyword of its own")
        else:
            words.append(text)
    bare = [word for word in words if word in columns and word not in values]
    words = [word for word in words if word not in bare]
    values = list(dict.fromkeys([*values, *bare, *stated]))
    if not 0 < len(words) + len(values) <= MOST_KEYWORDS:
        raise keys["keywords"].error(f"`keywords` takes 1 to {MOST_KEYWORDS} items")
    templates = _templates(keys.get("pos"), PosTemplate.parse)
    try:
        templates += _templates(keys.get("like"), template_like)
    except MissingTagger as error:
        logger.warning("%s; until then the fallback is served.", keys["like"].error(str(error)))
        return Brief(tuple(words), tuple(values), lacks=str(error))
    return Brief(tuple(words), tuple(values), tuple(templates))


def _templates(node: Node | None, read: Callable[[str], PosTemplate]) -> list[PosTemplate]:
    templates = []
    for item in node.one_or_more() if node else ():
        text = item.text()
        try:
            templates.append(read(text))
        except MissingTagger:
            raise
        except NlgError as error:
            raise item.error(str(error)) from error
    return templates
