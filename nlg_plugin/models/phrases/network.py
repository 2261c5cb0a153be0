"""The phrase drafter's network: a T5 with LoRA that answers several cues about one input."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from nlg_plugin.models import adapters
from nlg_plugin.models.seq2seq import IGNORED_LABEL, AdaptedSeq2Seq


@dataclass(frozen=True)
class Lesson:
    """One input, with each cue and its answer."""

    source: str
    answers: tuple[tuple[str, str], ...]


class PhraseNetwork(AdaptedSeq2Seq):
    def loss(self, batch: Sequence[Lesson]) -> torch.Tensor:
        """The mean over the answers' tokens.

        A lesson's answers are packed in one row, each blind to the others. T5's positions are
        relative, so that equals decoding each alone, at a fraction of the cost.
        """
        rows = [self._packed(lesson) for lesson in batch]
        device, pad = self.t5.device, self.tokenizer.pad_token_id
        sources = [self._ids(lesson.source) for lesson in batch]
        segments = adapters.padded([row[2] for row in rows], -1, device)
        sees = (segments[:, :, None] == segments[:, None, :]).tril()  # (batch, tokens, tokens)
        loss: torch.Tensor = self.t5(
            **self._inputs(sources),
            decoder_input_ids=adapters.padded([row[0] for row in rows], pad, device),
            decoder_attention_mask=torch.where(sees, 0.0, -1e9)[:, None],
            labels=adapters.padded([row[1] for row in rows], IGNORED_LABEL, device),
            use_cache=False,
        ).loss
        return loss

    def _packed(self, lesson: Lesson) -> tuple[list[int], list[int], list[int]]:
        """The decoder's inputs, their labels, and the number of the answer that each is in."""
        inputs: list[int] = []
        labels: list[int] = []
        segments: list[int] = []
        for number, (cue, answer) in enumerate(lesson.answers):
            start, target = self._start(cue), self._ids(answer)
            inputs += [*start, *target[:-1]]
            labels += [IGNORED_LABEL] * (len(start) - 1) + target
            segments += [number] * (len(inputs) - len(segments))
        return inputs, labels, segments

    def _start(self, cue: str) -> list[int]:
        return [self.t5.config.decoder_start_token_id, *self._ids(cue)[:-1]]

    def _ids(self, text: str) -> list[int]:
        """With the end token."""
        return list(self.tokenizer(text)["input_ids"])
