"""Trains the keyword model by weak supervision: each sentence gives its own keywords and tags."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nlg_plugin.models.keywords.network import Example, KeywordNetwork
from nlg_plugin.models.keywords.tagger import VALUE_NAME, Token, tag_with_values
from nlg_plugin.models.keywords.template import NAME_TAGS
from nlg_plugin.models.keywords.values import kind_by_name
from nlg_plugin.models.keywords.vocabulary import PLACEHOLDER, Keyword, Vocabulary, tag_by_shape
from nlg_plugin.training import loop
from nlg_plugin.training.keyword_vocabulary import learn_vocabulary, spelling
from nlg_plugin.training.recipe import TextRecipe
from nlg_plugin.training.tagged_text import read_sentences, tagged

# How often an example shows what serving must cope with.
_UNKNOWN_WORD = 0.06
_UNKNOWN_NAME = 0.6
_UNCASED_NAME = 0.3
_MISSING_KEYWORD = 0.03
_SURPLUS_KEYWORD = 0.12
_FUNCTION_KEYWORD = 0.04
_NUMBER_KEYWORD = 0.6
_NO_TEMPLATE = 0.08
_UNKNOWN_KIND = 0.15
_OTHER_VALUE_TAG = 0.15

_VOICE_WEIGHT = 0.3  # examples in an assistant's voice, for each other one


def train(recipe: TextRecipe, out: Path) -> None:
    rng = random.Random(recipe.seed)
    texts = read_sentences(recipe.text, recipe.sentences, rng)
    with loop.start_accelerator().main_process_first():  # the others read its tags
        sentences = tagged(texts, out)
    voice = [*tag_with_values(read_sentences(recipe.voice, None, rng))] if recipe.voice else []
    # Weights that the run starts from belong to their own vocabulary.
    start = recipe.start
    vocabulary = Vocabulary.read(start) if start else learn_vocabulary([*sentences, *voice])
    vocabulary = replace(vocabulary, has_voice=vocabulary.has_voice or bool(voice))
    vocabulary.write(out)
    repeats = max(1, round(_VOICE_WEIGHT * len(sentences) / len(voice))) if voice else 0
    voiced = [(tokens, False) for tokens in sentences] + [(one, True) for one in voice] * repeats
    usable = [pair for pair in voiced if any(token.lemma for token in pair[0])]

    def stream() -> Iterator[list[Example]]:
        rng = random.Random(recipe.seed)
        for batch in loop.batches(lambda _: list(usable), lambda pair: len(pair[0]), recipe):
            yield [
                replace(example(tokens, rng.choice(usable)[0], vocabulary, rng), as_assistant=ours)
                for tokens, ours in batch
            ]

    loop.train(lambda _: KeywordNetwork(vocabulary), stream(), recipe, out)


def example(
    tokens: Sequence[Token], other: Sequence[Token], vocabulary: Vocabulary, rng: random.Random
) -> Example:
    """`other` is another sentence, which may lend a surplus keyword."""
    written = len(vocabulary.written)
    keywords: list[Keyword] = []
    choices, tags = [], [token.tag for token in tokens]
    for at, token in enumerate(tokens):
        if name := VALUE_NAME.fullmatch(token.text):
            choices.append(written + len(keywords))
            kind = kind_by_name("" if rng.random() < _UNKNOWN_KIND else name[1])
            keywords.append(kind.placeholder(name[1]))
            if rng.random() < _OTHER_VALUE_TAG:
                tags[at] = rng.choice(("NNP", "CD", "NN"))
            continue
        word = vocabulary.ids.get(spelling(token), written)
        if token.lemma:
            is_keyword = word >= written or not keywords or rng.random() > _MISSING_KEYWORD
        else:
            share = _NUMBER_KEYWORD if token.tag == "CD" else _FUNCTION_KEYWORD
            is_keyword = token.text.isalnum() and rng.random() < share
        if is_keyword:
            choices.append(written + len(keywords))
            keywords.append(_keyword(token, vocabulary, rng))
        else:
            choices.append(word if word < written else PLACEHOLDER)
    if rng.random() < _SURPLUS_KEYWORD:
        keywords.append(_keyword(rng.choice([t for t in other if t.lemma]), vocabulary, rng))
    return Example(keywords, tags, choices, with_template=rng.random() > _NO_TEMPLATE)


def _keyword(token: Token, vocabulary: Vocabulary, rng: random.Random) -> Keyword:
    is_name = token.tag in NAME_TAGS
    text = (
        token.text if is_name and rng.random() > _UNCASED_NAME else token.lemma or spelling(token)
    )
    hidden = _UNKNOWN_NAME if is_name or token.tag == "CD" else _UNKNOWN_WORD * bool(token.lemma)
    if rng.random() < hidden:
        return Keyword("", "CD" if token.tag == "CD" else tag_by_shape(text), text, verbatim=True)
    return vocabulary.keyword(text)
