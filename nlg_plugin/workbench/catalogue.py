"""Shows and rewords the fixed sentences."""

import re

from ruamel.yaml.comments import CommentedMap

from nlg_plugin.english.sentences import NO_ANSWERS, SENTENCES
from nlg_plugin.errors import NlgError, suggest
from nlg_plugin.workbench import Json
from nlg_plugin.workbench.bench import Bench
from nlg_plugin.workbench.documents import child, put


def sentences(bench: Bench) -> Json:
    reworded = bench.rules.sentences
    listed = [
        {
            "key": key,
            "default": default,
            "text": reworded.get(key, default),
            "placeholders": re.findall(r"\{\w+\}", default),
            "declines": key in NO_ANSWERS,
        }
        for key, default in SENTENCES.items()
    ]
    return {"sentences": listed}


def reword(bench: Bench, key: str, text: str) -> None:
    """The default text takes the rewording out of the file."""
    if key not in SENTENCES:
        raise NlgError(f"unknown sentence {key!r}; {suggest(key, SENTENCES)}")
    if not (text := " ".join(text.split())):
        raise NlgError("the sentence is empty; write one, or reset it")

    def change(rules: CommentedMap) -> None:
        put(child(rules, "sentences"), key, None if text == SENTENCES[key] else text)
        if not rules["sentences"]:
            del rules["sentences"]

    bench.save(f"Reworded {key}", rules=change)
