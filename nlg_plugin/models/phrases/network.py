"""The phrase drafter's network: a T5 with LoRA that answers several cues about one input."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.modeling_outputs import BaseModelOutput

from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.generator.network import IGNORED_LABEL
from nlg_plugin.models.phrases.encoding import MOST_OUTPUT_TOKENS


@dataclass(frozen=True)
class Lesson:
    """One input, with each cue and its answer."""

    source: str
    answers: tuple[tuple[str, str], ...]


class PhraseNetwork(torch.nn.Module):
    def __init__(self, manifest: Manifest) -> None:
        super().__init__()
        self.tokenizer = adapters.pretrained(AutoTokenizer, manifest.base)
        self.t5 = adapters.pretrained(AutoModelForSeq2SeqLM, manifest.base)
        adapters.add_lora(self.t5, manifest.lora_rank)

    @classmethod
    def load(cls, folder: Path) -> Self:
        network = cls(Manifest.read(folder, "phrases"))
        adapters.load_weights(network, folder)
        adapters.merge_lora(network)
        return network.eval()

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
            input_ids=adapters.padded(sources, pad, device),
            attention_mask=adapters.mask_of(sources, device),
            decoder_input_ids=adapters.padded([row[0] for row in rows], pad, device),
            decoder_attention_mask=torch.where(sees, 0.0, -1e9)[:, None],
            labels=adapters.padded([row[1] for row in rows], IGNORED_LABEL, device),
            use_cache=False,
        ).loss
        return loss

    @torch.inference_mode()
    def search(self, source: str, cues: Sequence[str], beam: int) -> list[list[tuple[str, float]]]:
        """For each cue, the beam's answers with their log-probabilities, best first."""
        device, starts = self.t5.device, [self._start(cue) for cue in cues]
        encoded = self.t5.encoder(input_ids=torch.tensor([self._ids(source)], device=device))
        # The cues are padded on the left, so that all the answers begin at one step.
        backwards = [start[::-1] for start in starts]
        prompts = adapters.padded(backwards, self.tokenizer.pad_token_id, device).flip(1)
        found = self.t5.generate(
            encoder_outputs=BaseModelOutput(encoded.last_hidden_state.expand(len(cues), -1, -1)),
            decoder_input_ids=prompts,
            decoder_attention_mask=adapters.mask_of(backwards, device).flip(1).long(),
            num_beams=beam,
            num_return_sequences=beam,
            max_new_tokens=MOST_OUTPUT_TOKENS,
            length_penalty=0.0,
            output_scores=True,
            return_dict_in_generate=True,
        )
        written = found.sequences[:, prompts.shape[1] :]
        texts = self.tokenizer.batch_decode(written, skip_special_tokens=True)
        scored = list(zip(texts, found.sequences_scores.tolist(), strict=True))
        return [scored[at : at + beam] for at in range(0, len(scored), beam)]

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
