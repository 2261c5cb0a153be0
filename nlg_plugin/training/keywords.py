"""Trains the keyword model by weak supervision: each sentence gives its own keywords and tags."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from nlg_plugin.models.keywords.bank import mine, write_bank
from nlg_plugin.models.keywords.network import Example, KeywordNetwork
from nlg_plugin.models.keywords.tagger import Token
from nlg_plugin.models.keywords.template import NAME_TAGS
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


def train(recipe: TextRecipe, out: Path) -> None:
    texts = read_sentences(recipe.text, recipe.sentences, random.Random(recipe.seed))
    with loop.start_accelerator().main_process_first():  # the others read its tags
        sentences = tagged(texts, out)
    vocabulary = learn_vocabulary(sentences)
    vocabulary.write(out)
    write_bank(mine(sentences), out)
    usable = [tokens for tokens in sentences if any(token.lemma for token in tokens)]

    def stream() -> Iterator[list[Example]]:
        rng = random.Random(recipe.seed)
        for batch in loop.batches(lambda _: list(usable), len, recipe):
            yield [example(tokens, rng.choice(usable), vocabulary, rng) for tokens in batch]

    loop.train(lambda _: KeywordNetwork(vocabulary), stream(), recipe, out)


def example(
    tokens: Sequence[Token], other: Sequence[Token], vocabulary: Vocabulary, rng: random.Random
) -> Example:
    """`other` is another sentence, which may lend a surplus keyword."""
    written = len(vocabulary.written)
    keywords: list[Keyword] = []
    choices = []
    for token in tokens:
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
    tags = [token.tag for token in tokens]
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
