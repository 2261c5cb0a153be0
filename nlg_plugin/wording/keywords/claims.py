"""Holds a sentence to its rule: it adds no claim, and keeps what its example settles."""

from collections.abc import Iterator, Sequence, Set

from nlg_plugin.english.grammar import PREPOSITIONS
from nlg_plugin.models.keywords.inflection import lemmas
from nlg_plugin.models.keywords.sentence import Sentence
from nlg_plugin.models.keywords.template import NAME_TAGS, PosTemplate
from nlg_plugin.wording.keywords.drafts import whole
from nlg_plugin.wording.keywords.free_words import HEDGES, LIGHT, NEGATING, NEUTRAL, is_lent
from nlg_plugin.wording.keywords.inputs import Inputs

_LINKS = frozenset("about as into its per that".split())
_FOR_TAGS = frozenset("please like want let many much".split())  # that only a `pos` can ask for
_ENDS = frozenset(".?!")
_PERSONS = frozenset("i we me us you he she him they".split())
_OWNERS = frozenset("my our your".split())
_MODALS = frozenset("can could may might must shall should will would".split())
_POLITE = frozenset("sorry please afraid".split())
_QUESTIONS = frozenset("what who which when where how why".split())
_LIMITS = frozenset("after before during since until within".split())
_SCOPES = frozenset("each every if only or unless when some most few less least more".split())
_DEGREES = frozenset(("JJR", "JJS", "RBR", "RBS"))


def is_faithful(sentence: Sentence, template: PosTemplate | None, inputs: Inputs) -> bool:
    free = [whole(word.text) for word in sentence.words if word.keyword is None]
    if not {*free} <= {*NEUTRAL, *_LINKS, *_ENDS, *_lent(template, inputs)}:
        return False
    if _is_graded(sentence, inputs) and not (template and _DEGREES & {*template.tags}):
        return False
    if template is None:
        return free[-1:] in (["."], ["!"]) and not {*free} & {"?", "would", "could", "shall"}
    if not template.example:
        return ("?" in free) == (template.ending == "?")
    pairs = zip(template.example, template.tags, strict=True)
    shown = [whole(word) for word, tag in pairs if tag not in NAME_TAGS or "{" in word]
    return _keeps_words(sentence, shown, inputs) and _keeps_attempts(sentence, template)


def _lent(template: PosTemplate | None, inputs: Inputs) -> Iterator[str]:
    if template and not template.example:
        yield from _FOR_TAGS
    elif template:
        lent = (at for at in range(len(template.tags)) if is_lent(template, at, inputs.units))
        yield from (whole(template.example[at]) for at in lent)


def _is_graded(sentence: Sentence, inputs: Inputs) -> bool:
    """ "Cheapest" says more than "cheap"."""
    return any(
        word.keyword is not None
        and word.text != inputs.keywords[word.keyword].text
        and (word.tag in _DEGREES or word.text.endswith(("er", "est")))
        for word in sentence.words
    )


def _keeps_words(sentence: Sentence, shown: Sequence[str], inputs: Inputs) -> bool:
    """A keyword may add a word of each sort, or take the place of one."""
    said = [part for word in sentence.words for part in _parts(word.text)]
    particles = {particle for _, particle in inputs.phrasals}
    keywords = (one for at, one in enumerate(inputs.keywords) if at not in particles)
    given = {part for keyword in keywords for part in _parts(keyword.text)}
    in_order = (_PERSONS, _MODALS, NEGATING, _POLITE)
    kept = ((_LIMITS, _LIMITS | PREPOSITIONS), (_SCOPES, _SCOPES), (HEDGES, HEDGES))
    values = {word for word in said if word.startswith("{")} & {*shown}
    return (
        all(_has_the_same(sort, said, shown, given) for sort in in_order)
        and all(sort & {*shown} <= {*said} or (given - {*shown}) & like for sort, like in kept)
        and _OWNERS & {*said} - given <= (_OWNERS & {*shown} or {"your"})
        and _QUESTIONS & {*said} <= {*shown, *given}
        and _among(values, said) == _among(values, shown)
        and _moods(said) == _moods(shown)
    )


def _has_the_same(
    sort: Set[str], said: Sequence[str], shown: Sequence[str], given: Set[str]
) -> bool:
    ours, theirs = _among(sort, said), _among(sort, shown)
    if new := (given & sort) - {*theirs}:
        return len(ours) >= len(theirs) and {*ours} <= {*theirs, *new}
    return ours == theirs


def _keeps_attempts(sentence: Sentence, template: PosTemplate) -> bool:
    """ "We tried to charge it" is not "we charged it". A keyword may be the verb before "to"."""
    shown, said = template.example, [word.text for word in sentence.words]
    verbs = {
        word
        for at, (word, tag) in enumerate(zip(shown, template.tags, strict=True))
        if word in LIGHT - NEUTRAL and tag.startswith("VB") and "TO" in template.tags[at + 1 :]
    }
    triples = zip(sentence.words, said[1:], said[2:], strict=False)
    return verbs <= {*said} or any(
        word.keyword is not None and to == "to" and "V" in lemmas(after)
        for word, to, after in triples
    )


def _moods(words: Sequence[str]) -> list[bool]:
    """For each sentence, whether it asks. The last one needs no full stop."""
    return [word == "?" for word in [*_among(_ENDS, words[:-1]), *(words[-1:] or [""])]]


def _among(sort: Set[str], words: Sequence[str]) -> list[str]:
    return [word for word in words if word in sort]


def _parts(text: str) -> list[str]:
    return [*map(whole, text.lower().replace("cannot", "can not").replace("n't", " n't").split())]
