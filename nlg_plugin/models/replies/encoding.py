"""What the reply model reads: sorted keywords, then an example, tags or neither."""

import re
from collections.abc import Iterable

from nlg_plugin.english.accents import unaccented
from nlg_plugin.models.encoding import inert
from nlg_plugin.models.keywords.template import PosTemplate

MAX_REPLY_TOKENS = 72

_VALUE = re.compile(r"\{([^{}]+)\}")
_CLINGING = re.compile(r" (?=n't\b|'(?:s|m|d|re|ve|ll)\b|[.,;:!?%](?: |$))|(?<=\$) ")
# A word of each tag takes one token where the tag takes three, and the base model knows it.
_TAG_WORDS = dict(
    pair.split("/")
    for pair in "CC/and CD/two DT/some EX/there IN/near JJ/big JJR/bigger JJS/biggest MD/might "
    "NN/thing NNS/things NNP/Paris NNPS/Paris PDT/all POS/'s PRP/they PRP$/their RB/slowly "
    "RBR/more RBS/most RP/up TO/to UH/oh VB/take VBD/took VBG/taking VBN/taken VBP/make VBZ/takes "
    "WDT/which WP/who WP$/whose WRB/why HYPH/-".split()
)


def slot(name: str) -> str:
    """How a value stands in the model's input and output: "[start date]"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unaccented(name))
    return f"[{' '.join(re.findall('[a-z0-9]+', spaced.lower())[-4:]) or 'value'}]"


def with_slots(text: str) -> str:
    return _VALUE.sub(lambda match: slot(match[1]), text)


def spelt(keyword: str) -> str:
    return inert(unaccented(keyword), 60)


def reply_input(keywords: Iterable[str], template: PosTemplate | None) -> str:
    """`keywords` are `spelt` words and slots."""
    listed = f"Write a reply with: {', '.join(sorted(keywords, key=lambda k: (k.lower(), k)))}"
    if template is None:
        return listed
    if template.example:
        words = (with_slots(spelt(word)) for word in template.example)
        return f"{listed} | like: {_CLINGING.sub('', ' '.join(words))}"
    shown = [_TAG_WORDS.get(tag, tag) for tag in template.tags]
    return f"{listed} | tags: {' '.join([*shown[:-1], template.ending or shown[-1]])}"
