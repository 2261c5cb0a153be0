"""The paper's generator in torch, on T5 or BART: data and plan in, free text out."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import GenerationConfig

from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.generator.network import Seq2Seq
from nlg_plugin.models.text_generator.encoding import MAX_TEXT_TOKENS, text_input
from nlg_plugin.profile.facts import Content, Plan


class TextNetwork(Seq2Seq):
    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self.form, config = manifest.input or "", self.t5.config
        # In place of the base model's own settings: BART's forbid any repeated trigram.
        self.t5.generation_config = GenerationConfig(  # type: ignore[no-untyped-call]
            decoder_start_token_id=config.decoder_start_token_id,
            eos_token_id=config.eos_token_id,
            pad_token_id=config.pad_token_id,
        )

    def source(self, content: Content, plan: Plan) -> list[int]:
        return text_input(self.tokenizer, self.form, content, plan)

    def search(self, sources: list[list[int]], beam: int, count: int = 1) -> list[list[int]]:
        """The `count` best outputs of each source, one source after another."""
        return self._generate(sources, MAX_TEXT_TOKENS, num_beams=beam, num_return_sequences=count)

    def sample(self, sources: list[list[int]], count: int, longest: int) -> list[list[int]]:
        """`count` draws for each source from the whole distribution, as REINFORCE needs."""
        return self._generate(sources, longest, do_sample=True, top_k=0, num_return_sequences=count)

    def text(self, ids: Sequence[int]) -> str:
        return str(self.tokenizer.decode(ids, skip_special_tokens=True)).strip()

    @torch.no_grad()
    def _generate(self, sources: list[list[int]], longest: int, **how: Any) -> list[list[int]]:
        rows = self.t5.generate(**self._inputs(sources), max_new_tokens=longest, **how)[:, 1:]
        end = self.t5.config.eos_token_id
        return [row[: row.index(end) + 1] if end in row else row for row in rows.tolist()]
