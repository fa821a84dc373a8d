"""Trains the slip tagger's network. This is the only module that needs PyTorch."""

from collections.abc import Iterator

import numpy as np
import torch
from scipy.special import logit
from torch import nn

from classifier.engine.proofreading.slip_tagger import COUNT_FEATURES, DILATIONS, REACH, Network
from scripts.slips.edits import SLIP, UNKNOWN
from scripts.slips.lessons import Lesson

_WIDTH = 96
_LEARNING_RATE = 4e-3
_WEIGHT_DECAY = 0.05
_STEPS_PER_CHECKPOINT = 1_000


class _Tagger(nn.Module):
    """The network that `SlipTagger.evidence` runs."""

    def __init__(self, characters: int) -> None:
        super().__init__()
        self.embeddings = nn.Embedding(characters, _WIDTH)
        nn.init.normal_(self.embeddings.weight, std=0.1)
        self.counts = nn.Linear(COUNT_FEATURES, _WIDTH, bias=False)
        self.layers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in DILATIONS)
        self.output = nn.Linear(_WIDTH, 1)

    def forward(self, ids: torch.Tensor, features: torch.Tensor) -> torch.Tensor:
        hidden = self.embeddings(ids) + self.counts(features)
        for step, layer in zip(DILATIONS, self.layers, strict=True):
            before, here, after = hidden[: -2 * step], hidden[step:-step], hidden[2 * step :]
            hidden = here + layer(torch.hstack([before, here, after])).relu()
        return self.output(hidden)[:, 0]

    def exported(self, slip_rate: float) -> Network:
        tensors = (
            self.embeddings.weight,
            self.counts.weight.T,
            torch.stack([layer.weight.T for layer in self.layers]),
            torch.stack([layer.bias for layer in self.layers]),
            self.output.weight[0],
            self.output.bias - float(logit(slip_rate)),
        )
        return Network(*(tensor.detach().numpy().copy() for tensor in tensors))


def train(lessons: Iterator[Lesson], characters: int, steps: int) -> Iterator[tuple[Network, float]]:
    """Yield the network so far and its recent loss, now and then and after the last step."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # Rare characters' moments decay into denormals, which are slow.
    tagger = _Tagger(characters)
    optimiser = torch.optim.AdamW(tagger.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, total_steps=steps, pct_start=0.05, anneal_strategy="linear"
    )
    losses, slip_rates = [], []
    for step in range(1, steps + 1):
        lesson = next(lessons)
        labels = torch.from_numpy(lesson.labels[REACH:-REACH])
        is_known = labels != int(UNKNOWN)
        is_slip = (labels[is_known] == int(SLIP)).float()
        scores = tagger(torch.from_numpy(lesson.ids), torch.from_numpy(lesson.features))
        loss = nn.functional.binary_cross_entropy_with_logits(scores[is_known], is_slip)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        slip_rates.append(is_slip.mean().item())
        if step % _STEPS_PER_CHECKPOINT == 0 or step == steps:
            yield tagger.exported(float(np.mean(slip_rates))), float(np.mean(losses[-100:]))
