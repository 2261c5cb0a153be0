"""Learns the keyword model's vocabulary from tagged sentences."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from nlg_plugin.models.keywords.inflection import inflected
from nlg_plugin.models.keywords.tagger import Token, tag_words
from nlg_plugin.models.keywords.template import NAME_TAGS, TAGS
from nlg_plugin.models.keywords.vocabulary import RESERVED, Vocabulary

_WRITTEN = 1000
_EMBEDDED = 14_000
_FUNCTION_WEIGHT = 30  # the model must write function words, and only now and then a content word


def spelling(token: Token) -> str:
    """Code chooses between "a" and "an"."""
    word = token.text.lower().translate({0x201C: '"', 0x201D: '"'})
    return "a" if word == "an" else word


def learn_vocabulary(sentences: Sequence[Sequence[Token]]) -> Vocabulary:
    tokens = Counter(token for sentence in sentences for token in sentence)
    need: Counter[str] = Counter()
    lemmas: Counter[str] = Counter()
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    forms: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for token, count in tokens.items():
        word = spelling(token)
        if token.tag not in NAME_TAGS:
            need[word] += count * (1 if token.lemma else _FUNCTION_WEIGHT)
            tags[word][token.tag] += count
        if token.lemma:
            lemmas[token.lemma] += count
            forms[token.lemma, token.tag][token.text if token.tag in NAME_TAGS else word] += count

    written = [word for word, _ in need.most_common(_WRITTEN) if word not in RESERVED]
    common = [lemma for lemma, count in lemmas.most_common(_EMBEDDED) if count > 2]
    known = [*dict.fromkeys([*written, *lemmas])]
    alone = {
        word: token.tag for word, [token] in zip(known, tag_words([w] for w in known), strict=True)
    }
    # An inflected form is found through its lemma, so that it can take another form.
    not_lemmas = {w for (lemma, _), seen in forms.items() for w in seen if w != lemma} - set(lemmas)
    return Vocabulary(
        words=[*dict.fromkeys([*RESERVED, *written, *common])],
        written=[*([] for _ in RESERVED), *_written_tags([tags[word] for word in written])],
        tags_alone={
            w: tag
            for w, tag in alone.items()
            if w not in not_lemmas or need[w] > tags[w].total() * 2
        },
        forms=_irregular(forms),
        classes=_classes(forms, lemmas),
    )


def _written_tags(counts: list[Counter[str]]) -> list[list[str]]:
    """A tagger's rare slips are left out. A tag with no word of its own takes a noun."""
    usual = [
        {tag for tag, n in seen.items() if n >= 0.01 * seen.total() or n > 50} for seen in counts
    ]
    wordless = set(TAGS).difference(*usual)
    return [sorted(tags | wordless if "NN" in tags else tags) for tags in usual]


def _classes(forms: Mapping[tuple[str, str], Counter[str]], lemmas: Counter[str]) -> dict[str, str]:
    classes: dict[str, set[str]] = defaultdict(set)
    for (lemma, tag), seen in forms.items():
        if seen.total() >= min(0.01 * lemmas[lemma], 5):
            classes[lemma].add(tag[0])
    return {lemma: "".join(sorted(letters)) for lemma, letters in classes.items()}


def _irregular(forms: Mapping[tuple[str, str], Counter[str]]) -> dict[str, dict[str, str]]:
    irregular: dict[str, dict[str, str]] = defaultdict(dict)
    for (lemma, tag), seen in forms.items():
        [(form, _)] = seen.most_common(1)
        if form != inflected(lemma, tag):
            irregular[lemma][tag] = form
    return dict(irregular)
