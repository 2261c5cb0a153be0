"""Beam search over the keyword network, for many requests at once. A beam of one is greedy."""

from collections.abc import Sequence

import torch
from torch import Tensor

from nlg_plugin.models.keywords.network import BLANK, IMPOSSIBLE, TAG_IDS, Encoded, KeywordNetwork
from nlg_plugin.models.keywords.sentence import Request, Sentence, Word
from nlg_plugin.models.keywords.template import TAGS
from nlg_plugin.models.keywords.vocabulary import END, PLACEHOLDER

# Added to a choice's log-probability.
_KEYWORD_BONUS = 1.0
_UNATTESTED_COST = 4.0  # for a noun as a verb, say, where the corpus never has it so
_EXAMPLE_BONUS = 3.0  # for the function word that the example sentence has in that place
# The corpus is mostly about "I", but a reply is for "you".
_PREFERRED = {"you": 1.0, "your": 1.0, "it": 0.5, "we": 0.5}

_LEAST_ALLOWED = -12.0  # the log-probability of what a place allows and the network would not write

_LONGEST_FREE = 26  # words of a sentence that has no template
_EXAMPLE_TAGS = ("PRP", "PRP$", "DT", "IN", "MD", "CC", "RB", "WP", "WRB", "WDT")


@torch.inference_mode()
def search(network: KeywordNetwork, requests: Sequence[Request], beam: int) -> list[list[Sentence]]:
    """For each request, up to `beam` sentences, best first."""
    tags = [
        [TAG_IDS[tag] for tag in request.template.tags]
        if request.template
        else [BLANK] * _LONGEST_FREE
        for request in requests
    ]
    once = network.encode([request.keywords for request in requests], tags)
    encoded = Encoded(*(part.repeat_interleave(beam, 0) for part in once))
    rows, length = encoded.tags.shape
    keywords, device = encoded.present.shape[1], encoded.tags.device
    width = network.written + keywords
    biases = torch.stack(
        [(_bias_of_places if r.places else _bias)(network, r, length, width) for r in requests]
    ).to(device)
    floors = torch.full_like(biases, IMPOSSIBLE)
    for row, request in enumerate(requests):
        for at, place in enumerate(request.places):
            is_given = len(place.words) == 1 and not place.keywords
            floors[row, at, : network.written] = 0 if is_given else _LEAST_ALLOWED
    lengths = torch.tensor(list(map(len, tags)), device=device).repeat_interleave(beam)
    only_end = torch.full((width,), IMPOSSIBLE, device=device)
    only_end[END] = 0

    scores = torch.full((len(requests), beam), IMPOSSIBLE, device=device)
    scores[:, 0] = 0
    starts = [[network.vocabulary.start(as_assistant=bool(r.places))] for r in requests]
    previous = torch.tensor(starts, device=device).repeat_interleave(beam, 0)
    used = torch.zeros((rows, 1, keywords), dtype=torch.bool, device=device)
    trail = torch.zeros((rows, 0, 4), device=device)  # choice, tag, attended keyword, its weight
    first_rows = torch.arange(0, rows, beam, device=device)[:, None]
    state = None
    for at in range(length):
        finished = (lengths <= at) | ((previous[:, 0] == END) & (at > 0))
        if finished.all():
            break
        decoded = network.decode(encoded, slice(at, at + 1), previous, used, state)
        steps = decoded.logits[:, 0].log_softmax(-1)
        steps = steps.maximum(floors[:, at].repeat_interleave(beam, 0))
        steps += biases[:, at].repeat_interleave(beam, 0)
        steps[finished] = only_end
        scores, best = (scores.view(-1, 1) + steps).view(len(requests), -1).topk(beam)
        parents, previous = (first_rows + best // width).view(-1), (best % width).view(-1, 1)
        state = decoded.state[:, parents]
        pointed = previous[..., None] == network.written + torch.arange(keywords, device=device)
        used = used[parents] | pointed
        own_tag = network.tag_logits(encoded, decoded.output[parents], previous).argmax(-1)
        tag = torch.where(encoded.tags[:, at, None] == BLANK, own_tag, encoded.tags[:, at, None])
        weight, attended = decoded.attention[parents].max(-1)
        trail = torch.cat([trail[parents], torch.stack([previous, tag, attended, weight], -1)], 1)

    trails, gates = trail.view(len(requests), beam, -1, 4).tolist(), once.gate.tolist()
    return [
        [
            Sentence(_words(network, request, steps, gate), score)
            for steps, score in zip(found, totals, strict=True)
            if score > IMPOSSIBLE / 2
        ]
        for request, found, totals, gate in zip(
            requests, trails, scores.tolist(), gates, strict=True
        )
    ]


def _bias(network: KeywordNetwork, request: Request, length: int, width: int) -> Tensor:
    """Shape `(length, choices)`: what the request allows and prefers in each place."""
    vocabulary, written, template = network.vocabulary, network.written, request.template
    bias = torch.zeros(length, width)
    for word, bonus in _PREFERRED.items():
        if vocabulary.ids.get(word, written) < written:
            bias[:, vocabulary.ids[word]] = bonus
    bias[:, PLACEHOLDER] = IMPOSSIBLE
    for index, keyword in enumerate(request.keywords):
        bias[:, written + index] = _KEYWORD_BONUS
        for at, tag in enumerate(template.tags if template else ()):
            if not vocabulary.fits(keyword, tag):
                bias[at, written + index] = IMPOSSIBLE
            elif not vocabulary.attests(keyword, tag):
                bias[at, written + index] -= _UNATTESTED_COST
    if not template:
        return bias
    for at, (tag, word) in enumerate(zip(template.tags, template.example, strict=False)):
        choice = vocabulary.ids.get("a" if word == "an" else word, written)
        if tag in _EXAMPLE_TAGS and choice < written:
            bias[at, choice] += _EXAMPLE_BONUS
    if template.ending and (ending := vocabulary.ids.get(template.ending, written)) < written:
        bias[len(template.tags) - 1, torch.arange(width) != ending] = IMPOSSIBLE
    return bias


def _bias_of_places(network: KeywordNetwork, request: Request, length: int, width: int) -> Tensor:
    """An example's word that the network lacks is chosen as the placeholder."""
    bias = torch.full((length, width), IMPOSSIBLE)
    for at, place in enumerate(request.places):
        for word, bonus in place.words.items():
            if (choice := network.vocabulary.ids.get(word, network.written)) < network.written:
                bias[at, choice] = bonus
            elif request.template and word in request.template.example[at : at + 1]:
                bias[at, PLACEHOLDER] = bonus
        for index, bonus in place.keywords.items():
            bias[at, network.written + index] = bonus
    return bias


def _words(
    network: KeywordNetwork, request: Request, steps: list[list[float]], gates: list[float]
) -> tuple[Word, ...]:
    vocabulary = network.vocabulary
    words: list[Word] = []
    for (choice, tag_id, attended, weight), gate in zip(steps, gates, strict=False):
        if choice == END:
            break
        tag, index = TAGS[int(tag_id)], int(choice) - network.written
        if choice == PLACEHOLDER and request.template:
            text, keyword, verbatim = request.template.example[len(words)], None, False
        elif index < 0:
            text, keyword, verbatim = vocabulary.words[int(choice)], None, False
        else:
            source = request.keywords[index]
            text, keyword, verbatim = vocabulary.form(source, tag), index, source.verbatim
        words.append(Word(text, tag, keyword, verbatim, gate, int(attended), weight))
    return tuple(words)
