"""The generator's network in torch: for training, for CUDA, and as the source of the CPU engine."""

from collections.abc import Sequence

import torch
from transformers import GenerationConfig

from nlg_plugin.errors import NlgError
from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.generator.encoding import (
    MAX_OUTPUT_TOKENS,
    START,
    generator_input,
    generator_target,
)
from nlg_plugin.models.seq2seq import IGNORED_LABEL, AdaptedSeq2Seq
from nlg_plugin.profile.facts import Content
from nlg_plugin.profile.frame import Frame


class Seq2Seq(AdaptedSeq2Seq):
    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        if not manifest.input and START not in self.tokenizer.get_vocab():
            raise NlgError(f"markers need a T5, which {manifest.base} is not; set another `input`")

    def loss(self, batch: Sequence[tuple[Content, Frame]]) -> torch.Tensor:
        to_ids, device = self.tokenizer.convert_tokens_to_ids, self.t5.device
        sources = [to_ids(generator_input(self.tokenizer, c, frame.plan)) for c, frame in batch]
        targets = [to_ids(generator_target(self.tokenizer, frame)) for _, frame in batch]
        loss: torch.Tensor = self.t5(
            **self._inputs(sources),
            labels=adapters.padded(targets, IGNORED_LABEL, device),
            use_cache=False,
        ).loss
        return loss

    @torch.inference_mode()
    def decode(self, source: list[str], prefix: list[str], count: int) -> list[list[str]]:
        """The `count` best outputs of a beam of that width."""
        to_ids, config = self.tokenizer.convert_tokens_to_ids, self.t5.config
        start, end = config.decoder_start_token_id, config.eos_token_id
        outputs = self.t5.generate(
            **self._inputs([to_ids(source)]),
            decoder_input_ids=torch.tensor([[start, *to_ids(prefix)]], device=self.t5.device),
            # Our own settings, so that none of the base model's apply.
            generation_config=GenerationConfig(  # type: ignore[no-untyped-call]
                num_beams=count,
                num_return_sequences=count,
                max_new_tokens=MAX_OUTPUT_TOKENS,
                decoder_start_token_id=start,
                eos_token_id=end,
                pad_token_id=config.pad_token_id,
            ),
        ).tolist()
        ended = (row[1 : [*row, end].index(end)] for row in outputs)
        return [self.tokenizer.convert_ids_to_tokens(row) for row in ended]
