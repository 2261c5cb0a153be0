"""The network of Template Controllable Keywords-to-text Generation (Mishra et al. 2020, section 3).

Beside the paper's vocabulary output, the decoder can point at a keyword, which code then inflects.
That is how a word outside the vocabulary comes through. A choice is a word's id, or the number of
written words plus a keyword's index.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from nlg_plugin.models.adapters import mask_of, padded
from nlg_plugin.models.keywords.template import TAGS
from nlg_plugin.models.keywords.vocabulary import END, PLACEHOLDER, Keyword, Vocabulary

TAG_IDS = {tag: at for at, tag in enumerate(TAGS)}
BLANK = len(TAGS)  # every tag of a missing template
IMPOSSIBLE = -1e9

_WORD, _KEYWORD, _TEMPLATE, _STATE, _OUTPUT = 128, 192, 128, 320, 256
_IGNORED = -100


@dataclass(frozen=True)
class Example:
    """`choices` has PLACEHOLDER for a word that is neither a keyword nor one the model writes."""

    keywords: Sequence[Keyword]
    tags: Sequence[str]
    choices: Sequence[int]
    with_template: bool = True
    as_assistant: bool = False


class Encoded(NamedTuple):
    embedded: Tensor  # (batch, keywords, _WORD)
    keywords: Tensor  # (batch, keywords, _KEYWORD)
    present: Tensor  # (batch, keywords)
    tags: Tensor  # (batch, words)
    template: Tensor  # (batch, words, _TEMPLATE)
    gate: Tensor  # (batch, words): λ


class Decoded(NamedTuple):
    logits: Tensor  # (batch, words, choices)
    attention: Tensor  # (batch, words, keywords)
    output: Tensor  # (batch, words, _OUTPUT)
    state: Tensor  # (1, batch, _STATE)


def _layers(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.GELU(), nn.Linear(outputs, outputs))


class KeywordNetwork(nn.Module):
    writable: Tensor

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary, self.written = vocabulary, len(vocabulary.written)
        tags = BLANK + 1
        self.words = nn.Embedding(len(vocabulary.words), _WORD)
        nn.init.normal_(self.words.weight, std=0.3)
        # One-hot to begin with, as in the paper's footnote 2.
        self.tags = nn.Embedding(tags, tags, _weight=torch.eye(tags))
        self.keyword_tag = nn.Linear(tags, _WORD, bias=False)
        self.keyword_layers = _layers(_WORD, _KEYWORD)
        self.among_keywords = _layers(2 * _KEYWORD, _KEYWORD)
        self.template_gru = nn.GRU(tags, 96, batch_first=True, bidirectional=True)
        self.template_layer = nn.Linear(2 * 96 + tags, _TEMPLATE)
        self.gate = nn.Linear(1, 1)
        nn.init.constant_(self.gate.weight, 4.0)
        nn.init.constant_(self.gate.bias, -1.0)
        self.decoder = nn.GRU(_WORD + _TEMPLATE + _KEYWORD, _STATE, batch_first=True)
        self.query = nn.Linear(_STATE + _TEMPLATE, _WORD)
        self.key = nn.Linear(_KEYWORD, _WORD)
        self.spent = nn.Parameter(torch.zeros(_WORD))
        self.energy = nn.Linear(_WORD, 1)
        self.context = nn.Linear(_KEYWORD + _TEMPLATE, _KEYWORD)
        self.output = nn.Linear(_WORD + _STATE + _KEYWORD, _OUTPUT)
        self.write = nn.Linear(_OUTPUT, self.written)
        self.point = nn.Linear(_OUTPUT, _KEYWORD + 1)
        self.own_tag = _layers(_OUTPUT + _WORD, BLANK)  # to inflect by, when there is no template
        rows = [[tag in fitting for fitting in vocabulary.written] for tag in TAGS]
        rows.append([word != PLACEHOLDER for word in range(self.written)])
        self.register_buffer("writable", torch.tensor(rows), persistent=False)

    def encode(self, keywords: Sequence[Sequence[Keyword]], tags: list[list[int]]) -> Encoded:
        device, ids = self.writable.device, self.vocabulary.ids
        lemmas = [[ids.get(keyword.lemma, PLACEHOLDER) for keyword in row] for row in keywords]
        present = mask_of(lemmas, device)
        own_tags = self.tags(padded([[TAG_IDS[k.tag] for k in row] for row in keywords], 0, device))
        embedded = self.words(padded(lemmas, END, device)) + self.keyword_tag(own_tags)
        alone = self.keyword_layers(embedded) * present[..., None]
        # A mean is all that one keyword learns of the others, so their order cannot matter.
        mean = (alone.sum(1, keepdim=True) / present.sum(1)[:, None, None]).expand_as(alone)
        states = alone + self.among_keywords(torch.cat([alone, mean], -1))

        tag_ids = padded(tags, BLANK, device)
        wanted = self.tags(tag_ids)
        packed = nn.utils.rnn.pack_padded_sequence(
            wanted, list(map(len, tags)), batch_first=True, enforce_sorted=False
        )
        both_ways, _ = nn.utils.rnn.pad_packed_sequence(self.template_gru(packed)[0], True)
        template = torch.tanh(self.template_layer(torch.cat([both_ways, wanted], -1)))
        template = template * (tag_ids != BLANK)[..., None]  # a blank must not tell the length

        unit = nn.functional.normalize
        cosines = unit(wanted, dim=-1) @ unit(own_tags, dim=-1).transpose(1, 2)
        match = cosines.masked_fill(~present[:, None], -1).amax(-1, keepdim=True)
        gate = torch.sigmoid(self.gate(match))[..., 0]  # equation 1
        return Encoded(embedded, states, present, tag_ids, template, gate)

    def embed(self, encoded: Encoded, choices: Tensor) -> Tensor:
        """Shape `(batch, words, _WORD)`."""
        pointed = (choices - self.written).clamp(min=0)[..., None].expand(-1, -1, _WORD)
        return torch.where(
            (choices < self.written)[..., None],
            self.words(choices.clamp(max=self.written - 1)),
            encoded.embedded.gather(1, pointed),
        )

    def decode(
        self, encoded: Encoded, span: slice, previous: Tensor, used: Tensor, state: Tensor | None
    ) -> Decoded:
        """The words in `span`. `used` is `(batch, words, keywords)`: those said before each."""
        template, gate = encoded.template[:, span], encoded.gate[:, span, None]
        before = self.embed(encoded, previous)
        unsaid = encoded.present[:, None] & ~used
        remaining = unsaid.float() @ encoded.keywords / 2
        states, state = self.decoder(torch.cat([before, template, remaining], -1), state)

        query = self.query(torch.cat([states, template], -1))[:, :, None]
        keys = self.key(encoded.keywords)[:, None] + used[..., None] * self.spent
        energies = self.energy(torch.tanh(query + keys))[..., 0]
        attention = energies.masked_fill(~encoded.present[:, None], IMPOSSIBLE).softmax(-1)  # eq. 5
        attended = attention @ encoded.keywords  # equation 4
        mixed = torch.cat([gate * attended, (1 - gate) * template], -1)
        context = torch.tanh(self.context(mixed))  # equation 3
        output = torch.tanh(self.output(torch.cat([before, states, context], -1)))  # equation 2

        words = self.write(output).masked_fill(~self.writable[encoded.tags[:, span]], IMPOSSIBLE)
        pointer = self.point(output)
        likeness = pointer[..., 1:] @ encoded.keywords.transpose(1, 2) / _KEYWORD**0.5
        pointed = (energies + likeness + pointer[..., :1]).masked_fill(~unsaid, IMPOSSIBLE)
        assert state is not None
        return Decoded(torch.cat([words, pointed], -1), attention, output, state)

    def tag_logits(self, encoded: Encoded, output: Tensor, choices: Tensor) -> Tensor:
        logits: Tensor = self.own_tag(torch.cat([output, self.embed(encoded, choices)], -1))
        return logits

    def loss(self, batch: Sequence[Example]) -> Tensor:
        self.train()  # there is no dropout, but cuDNN's GRU has no gradient otherwise
        words, tags = self.surprisal(batch)
        possible = (words > 0) & (words < -IMPOSSIBLE / 2)
        return words[possible].mean() + 0.05 * tags.sum() / (tags > 0).sum().clamp(min=1)

    def surprisal(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """Of each choice, and of its tag where no template gives it. Both `(batch, words)`."""
        device = self.writable.device
        true_tags = [[TAG_IDS[tag] for tag in example.tags] for example in batch]
        shown, rows, hidden = [], [], []
        for example, tags in zip(batch, true_tags, strict=True):
            shown.append(tags if example.with_template else [BLANK] * (len(tags) + 1))
            rows.append([*example.choices, END][: len(shown[-1])])
            hidden.append([_IGNORED] * len(tags) if example.with_template else [*tags, _IGNORED])
        encoded = self.encode([example.keywords for example in batch], shown)
        choices = padded(rows, PLACEHOLDER, device)
        indices = self.written + torch.arange(encoded.present.shape[1], device=device)
        said = (choices[..., None] == indices).long()
        starts = [[self.vocabulary.start(as_assistant=example.as_assistant)] for example in batch]
        previous = torch.cat([choices.new_tensor(starts), choices[:, :-1]], 1)
        decoded = self.decode(encoded, slice(None), previous, said.cumsum(1) > said, None)

        def of(logits: Tensor, targets: Tensor) -> Tensor:
            flat = nn.functional.cross_entropy(
                logits.flatten(0, 1), targets.flatten(), reduction="none"
            )
            return flat.view_as(targets)

        own_tags = self.tag_logits(encoded, decoded.output, choices)
        return (
            of(decoded.logits, padded(rows, _IGNORED, device)),
            of(own_tags, padded(hidden, _IGNORED, device)),
        )
