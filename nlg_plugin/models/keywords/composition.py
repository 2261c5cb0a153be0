"""Gets sentences for a set of keywords, from given templates or from the bank."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Protocol

from nlg_plugin.english.grammar import FUNCTION_WORDS
from nlg_plugin.errors import NlgError
from nlg_plugin.models.keywords.bank import Entry
from nlg_plugin.models.keywords.sentence import Request, Sentence
from nlg_plugin.models.keywords.template import NAME_TAGS, PosTemplate
from nlg_plugin.models.keywords.vocabulary import Keyword, Vocabulary
from nlg_plugin.profile.facts import Position

BEAM = 5
MOST_KEYWORDS = 20

_BANK_TEMPLATES = 120
_BANK_BEAM = 6
_LITERAL_TAGS = ("CD", *NAME_TAGS)
_UNSAID_COST = 15.0  # in log-probability, for each keyword that is left out or misused
_VERB_BONUS = 4.0  # "The table is booked" says more than "The book is a table"


class Model(Protocol):
    vocabulary: Vocabulary
    bank: list[Entry]

    def sentences(self, requests: Sequence[Request], beam: int) -> list[list[Sentence]]: ...

    def likelihoods(
        self, keywords: Sequence[Keyword], sentences: Sequence[Sentence]
    ) -> list[float]: ...


@dataclass(frozen=True)
class Pin:
    keyword: int
    position: Position


def request_for(keywords: Iterable[Keyword]) -> Request:
    """Sorted, so that not even rounding or a tie depends on the order in which they came."""
    ordered = tuple(sorted(keywords))
    if not 0 < len(ordered) <= MOST_KEYWORDS:
        raise NlgError(f"give 1 to {MOST_KEYWORDS} keywords, not {len(ordered)}")
    required = frozenset(at for at, keyword in enumerate(ordered) if keyword.verbatim)
    return Request(ordered, None, required)


def compose(
    model: Model,
    request: Request,
    templates: Sequence[PosTemplate],
    pin: Pin | None = None,
    beam: int = BEAM,
) -> list[Sentence]:
    """Best first. Templates that have no place for the pinned keyword give nothing."""
    if not templates:
        templates, beam = _from_bank(model, request, pin), _BANK_BEAM
    requests = [_shaped(model, request, template, pin) for template in templates]
    found = [s for some in model.sentences([r for r in requests if r], beam) for s in some]
    if len(templates) == 1 or not found:
        return found
    likelihoods = model.likelihoods(request.keywords, found)
    scores = [p + _merit(s, request, model) for s, p in zip(found, likelihoods, strict=True)]
    return [found[at] for at in sorted(range(len(found)), key=lambda at: -scores[at])]


def _merit(sentence: Sentence, request: Request, model: Model) -> float:
    said = [(request.keywords[w.keyword], w.tag) for w in sentence.words if w.keyword is not None]
    tags = [tag for keyword, tag in said if model.vocabulary.attests(keyword, tag)]
    return _UNSAID_COST * len(tags) + _VERB_BONUS * any(tag.startswith("VB") for tag in tags)


def _shaped(
    model: Model, request: Request, template: PosTemplate, pin: Pin | None
) -> Request | None:
    names = sum(keyword.tag in NAME_TAGS for keyword in request.keywords)
    if names < sum(tag in NAME_TAGS for tag in template.tags):
        template = template.with_names_joined()
    if pin is None:
        return replace(request, template=template)
    place = _place(template, pin.position)
    if not model.vocabulary.fits(request.keywords[pin.keyword], template.tags[place]):
        return None
    return replace(request, template=template, pinned={place: pin.keyword})


def _place(template: PosTemplate, position: Position) -> int:
    return 0 if position == "first" else max(0, len(template.tags) - 1 - (template.tags[-1] == "."))


def _from_bank(model: Model, request: Request, pin: Pin | None) -> list[PosTemplate]:
    """The commonest templates with a place for each keyword, and for as many names and numbers."""
    content = [k for k in request.keywords if k.verbatim or k.lemma not in FUNCTION_WORDS]
    literals = sorted(k.tag for k in content if k.verbatim and k.tag in _LITERAL_TAGS)
    fitting = (
        template
        for entry in model.bank
        if len(entry.places) == len(content)
        for template in _with_literals(entry.template, literals)
        if pin is None or _holds(template, request.keywords[pin.keyword], pin.position)
    )
    return list(dict.fromkeys(fitting))[:_BANK_TEMPLATES]


def _with_literals(template: PosTemplate, literals: list[str]) -> Iterator[PosTemplate]:
    """A number may stand where the corpus had a name: "{item} costs {price}"."""
    places = [at for at, tag in enumerate(template.tags) if tag in _LITERAL_TAGS]
    if len(places) == len(literals) <= 4:
        for order in sorted(set(permutations(literals))):
            tags = dict(zip(places, order, strict=True))
            yield replace(
                template, tags=tuple(tags.get(*pair) for pair in enumerate(template.tags))
            )


def _holds(template: PosTemplate, keyword: Keyword, position: Position) -> bool:
    return template.tags[_place(template, position)] == keyword.tag
