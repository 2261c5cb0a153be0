"""A pretrained encoder-decoder with LoRA adapters, as the generator and the phrase drafter are."""

from pathlib import Path
from typing import Self

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest

IGNORED_LABEL = -100


class AdaptedSeq2Seq(torch.nn.Module):
    def __init__(self, manifest: Manifest) -> None:
        super().__init__()
        self.tokenizer = adapters.pretrained(AutoTokenizer, manifest.base, manifest.revision)
        # Saved tensors carry this name, so a BART has it too.
        self.t5 = adapters.pretrained(AutoModelForSeq2SeqLM, manifest.base, manifest.revision)
        adapters.add_lora(self.t5, manifest.lora_rank)

    @classmethod
    def load(cls, folder: Path) -> Self:
        network = cls(Manifest.read(folder))
        adapters.load_weights(network, folder)
        adapters.merge_lora(network)
        return network.eval()

    def log_likelihoods(self, sources: list[list[int]], targets: list[list[int]]) -> torch.Tensor:
        """Of each whole target. Shape `(batch,)`."""
        labels = adapters.padded(targets, IGNORED_LABEL, self.t5.device)
        shifted = self.t5.prepare_decoder_input_ids_from_labels(labels=labels)
        logits = self.t5(**self._inputs(sources), decoder_input_ids=shifted, use_cache=False).logits
        losses = torch.nn.functional.cross_entropy(
            logits.float().flatten(0, 1), labels.flatten(), reduction="none"
        )
        return -losses.view(labels.shape).sum(dim=1)

    @torch.inference_mode()
    def scores(self, sources: list[list[str]], targets: list[list[str]]) -> list[float]:
        to_ids = self.tokenizer.convert_tokens_to_ids
        return self.log_likelihoods([*map(to_ids, sources)], [*map(to_ids, targets)]).tolist()

    def _inputs(self, sources: list[list[int]]) -> dict[str, torch.Tensor]:
        return {
            "input_ids": adapters.padded(sources, self.tokenizer.pad_token_id, self.t5.device),
            "attention_mask": adapters.mask_of(sources, self.t5.device),
        }
