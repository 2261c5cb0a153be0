"""Structure-aware reinforcement learning (Su et al. 2021, section 4.3)."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from nlg_plugin.models.text_generator.network import TextNetwork
from nlg_plugin.planning.text_plan import plan_of_text
from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.training.metrics.bleu import sentence_bleu, webnlg_tokens
from nlg_plugin.training.metrics.plans import plan_bleu


@dataclass(frozen=True)
class Pair:
    content: Content
    plan: Plan
    text: str


def reward(pair: Pair, sampled: str) -> float:
    """BLEU of the text plus BLEU of its plan, each from 0 to 1."""
    found = plan_of_text(pair.content.facts, sampled)
    wording = sentence_bleu(webnlg_tokens(sampled), [webnlg_tokens(pair.text)])
    return wording + plan_bleu(pair.content.keys(found), pair.content.keys(pair.plan))


def advantages(rewards: torch.Tensor) -> torch.Tensor:
    """Each reward, less the mean of the other samples of its input. Shape `(inputs, samples)`.

    The paper has no baseline. Its rewards are all positive, so it makes bad samples likelier too.
    """
    others = (rewards.sum(dim=1, keepdim=True) - rewards) / (rewards.shape[1] - 1)
    return rewards - others


def structure_loss(
    network: TextNetwork, batch: Sequence[Pair], sources: list[list[int]], count: int, longest: int
) -> torch.Tensor:
    """The REINFORCE loss, summed over the batch, from `count` samples of each input."""
    was_training = network.training
    network.eval()  # the gradient must be that of the policy that drew the samples
    samples = network.sample(sources, count, longest)
    likelihoods = network.log_likelihoods([s for s in sources for _ in range(count)], samples)
    network.train(was_training)
    rewards = [reward(batch[at // count], network.text(ids)) for at, ids in enumerate(samples)]
    gains = advantages(torch.tensor(rewards, device=likelihoods.device).view(-1, count))
    return -(gains.flatten() * likelihoods).sum() / count
