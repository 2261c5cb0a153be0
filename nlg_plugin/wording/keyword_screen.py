"""Refuses a keyword sentence that drops a value, or says more than its keywords."""

from collections.abc import Collection

from nlg_plugin.models.keywords.sentence import Request, Sentence
from nlg_plugin.models.keywords.template import NAME_TAGS
from nlg_plugin.models.keywords.vocabulary import Vocabulary

NEGATIONS = frozenset("not n't no never none nor neither without nobody nothing".split())
# A bot speaks of what is "yours", and knows nobody's gender.
UNWANTED_PRONOUNS = frozenset(
    "he she him his her hers himself herself my mine our their they".split()
)

# All that the model may add by itself. "Every", "before" or "must" would be a claim.
_NEUTRAL = frozenset(
    "a the this that in on at for of to by with from as and is are was were am be been being has "
    "have had do does did will would can i we you it me us your our its there what who which when "
    "where how 's 'm 're 've 'll ' . , ? ! : -".split()
)
_EXAMPLE_TAGS = ("DT", "IN", "MD", "PRP", "CC", "RB", "RP", "UH", "W", "TO")


def keyword_refusal(
    sentence: Sentence, request: Request, shown: Collection[str], vocabulary: Vocabulary
) -> str | None:
    """`shown` are the words of the rule's example sentences, whose function words may be used."""
    if dropped := request.required - sentence.said():
        return f"drops {request.keywords[min(dropped)].text}"
    for word in sentence.words:
        if word.keyword is not None and not vocabulary.attests(
            request.keywords[word.keyword], word.tag
        ):
            return f"makes up a form: {word.text!r}"
        if word.keyword is not None or word.text in _NEUTRAL:
            continue
        if word.text in NEGATIONS:
            return f"adds negation: {word.text!r}"
        if word.tag in ("CD", *NAME_TAGS):
            return f"adds {'a number' if word.tag == 'CD' else 'a name'}: {word.text!r}"
        if word.text not in shown or not word.tag.startswith(_EXAMPLE_TAGS):
            return f"adds a word: {word.text!r}"
    return None
