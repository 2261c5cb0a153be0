"""The generator's network in torch: for training, for CUDA, and as the source of the CPU engine."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, GenerationConfig

from nlg_plugin.errors import NlgError
from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.generator.encoding import (
    MAX_OUTPUT_TOKENS,
    START,
    generator_input,
    generator_target,
)
from nlg_plugin.profile.facts import Content
from nlg_plugin.profile.frame import Frame

IGNORED_LABEL = -100


class Seq2Seq(torch.nn.Module):
    def __init__(self, manifest: Manifest) -> None:
        super().__init__()
        self.tokenizer = adapters.pretrained(AutoTokenizer, manifest.base)
        if not manifest.input and START not in self.tokenizer.get_vocab():
            raise NlgError(f"markers need a T5, which {manifest.base} is not; set another `input`")
        # Saved tensors carry this name, so a BART has it too.
        self.t5 = adapters.pretrained(AutoModelForSeq2SeqLM, manifest.base)
        adapters.add_lora(self.t5, manifest.lora_rank)

    @classmethod
    def load(cls, folder: Path) -> Self:
        network = cls(Manifest.read(folder, "generator"))
        adapters.load_weights(network, folder)
        adapters.merge_lora(network)
        return network.eval()

    def loss(self, batch: Sequence[tuple[Content, Frame]]) -> torch.Tensor:
        to_ids, device = self.tokenizer.convert_tokens_to_ids, self.t5.device
        sources = [to_ids(generator_input(self.tokenizer, c, frame.plan)) for c, frame in batch]
        targets = [to_ids(generator_target(self.tokenizer, frame)) for _, frame in batch]
        loss: torch.Tensor = self.t5(
            input_ids=adapters.padded(sources, self.tokenizer.pad_token_id, device),
            attention_mask=adapters.mask_of(sources, device),
            labels=adapters.padded(targets, IGNORED_LABEL, device),
            use_cache=False,
        ).loss
        return loss

    def decode(self, source: list[str], prefix: list[str], count: int) -> list[list[str]]:
        """The `count` best outputs of a beam of that width."""
        return self.decode_batch([(source, prefix)], count, len(source))[0]

    @torch.inference_mode()
    def decode_batch(
        self, inputs: Sequence[tuple[list[str], list[str]]], count: int, width: int
    ) -> list[list[list[str]]]:
        """Sources are padded to `width`. The prefixes must be of one length."""
        to_ids, config, device = (
            self.tokenizer.convert_tokens_to_ids,
            self.t5.config,
            self.t5.device,
        )
        start, pad = config.decoder_start_token_id, config.pad_token_id
        sources = [to_ids(source) + [pad] * (width - len(source)) for source, _ in inputs]
        ids = torch.tensor(sources, device=device)
        outputs = self.t5.generate(
            input_ids=ids,
            attention_mask=ids != pad,
            decoder_input_ids=torch.tensor([[start, *to_ids(p)] for _, p in inputs], device=device),
            # Our own settings, so that none of the base model's apply.
            generation_config=GenerationConfig(  # type: ignore[no-untyped-call]
                num_beams=count,
                num_return_sequences=count,
                max_new_tokens=MAX_OUTPUT_TOKENS,
                decoder_start_token_id=start,
                eos_token_id=config.eos_token_id,
                pad_token_id=pad,
            ),
        ).tolist()
        ended = (row[1 : [*row, config.eos_token_id].index(config.eos_token_id)] for row in outputs)
        tokens = [self.tokenizer.convert_ids_to_tokens(row) for row in ended]
        return [tokens[at : at + count] for at in range(0, len(tokens), count)]
