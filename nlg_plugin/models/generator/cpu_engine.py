"""A generator on the CPU, through CTranslate2 in int8."""

from pathlib import Path

from nlg_plugin.models.conversion import open_translator
from nlg_plugin.models.generator.encoding import MAX_OUTPUT_TOKENS


class CpuEngine:
    def __init__(self, folder: Path) -> None:
        self.translator = open_translator(folder)

    def decode(self, source: list[str], prefix: list[str], count: int) -> list[list[str]]:
        # One input at a time: in a batch, an output can depend on its neighbours.
        [result] = self.translator.translate_batch(
            [source],
            target_prefix=[prefix],
            beam_size=count,
            num_hypotheses=count,
            max_decoding_length=MAX_OUTPUT_TOKENS,
            disable_unk=True,
        )
        return list(result.hypotheses)

    def scores(self, sources: list[list[str]], targets: list[list[str]]) -> list[float]:
        """Each target's log-probability. CTranslate2 adds the end token itself."""
        results = self.translator.score_batch(sources, [target[:-1] for target in targets])
        return [sum(result.log_probs) for result in results]
