"""The built-in models on the two 文言/白话 dev sets."""

import random
from collections.abc import Sequence

import numpy as np
from opencc import OpenCC

from benchmarks import data, peers
from benchmarks.measuring import Targets
from classifier.engine.scoring.model import Model
from classifier.engine.training.sampling import unpunctuated
from classifier.services.trained_models import built_in


def _percent(flags: Sequence[bool] | np.ndarray) -> float:
    return 100 * float(np.mean(flags))


def _accuracy(model: Model, texts: Sequence[str], labels: Sequence[str]) -> float:
    return _percent([v.label == label for v, label in zip(model.classify(texts), labels, strict=True)])


def _flagged(model: Model, texts: Sequence[str]) -> float:
    return _percent([verdict.reason == "scrambled" for verdict in model.classify(texts)])


def _calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    bins = np.minimum((confidence * 10).astype(int), 9)
    return 100 * float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def _confidence_rows(
    targets: Targets, name: str, model: Model, texts: Sequence[str], labels: Sequence[str]
) -> None:
    verdicts = model.classify(texts)
    right = np.array([verdict.label == label for verdict, label in zip(verdicts, labels, strict=True)])
    confidence = np.array([max(verdict.probabilities.values()) for verdict in verdicts])
    decided = np.array([verdict.decided for verdict in verdicts])
    surest = np.argsort(-confidence, kind="stable")[: round(0.95 * len(right))]
    targets.at_least(f"{name}: accuracy on the surest 95%", _percent(right[surest]), 99.7)
    targets.at_most(f"{name}: expected calibration error", _calibration_error(confidence, right), 1)
    targets.note(
        f"{name}: accuracy on decided rows", _percent(right[decided]), f"{_percent(decided):.2f} decided"
    )


def _scramble_rows(targets: Targets, name: str, model: Model, texts: Sequence[str]) -> None:
    chance = random.Random(0)
    long = [(text, bare) for text, bare in zip(texts, unpunctuated(texts), strict=True) if len(bare) >= 12]
    whole, bare = (
        [("".join(chance.sample(text, len(text)))) for text in form] for form in zip(*long, strict=True)
    )
    detail = f"{_flagged(model, bare):.2f} without punctuation"
    targets.at_least(f"{name}: shuffled sentences flagged", _flagged(model, whole), 90, detail)
    targets.at_most(f"{name}: real sentences flagged", _flagged(model, [text for text, _ in long]), 2)


def main() -> None:
    model, classic = built_in.load(built_in.DEFAULT), built_in.load(built_in.CLASSIC)
    fasttext = peers.train_fasttext(data.wenyan_train())
    targets = Targets()
    for name, target in (("unseen-books", 99.0), ("independent", 98.8)):
        labels, texts = zip(*data.wenyan_dev(name), strict=True)
        accuracy = _accuracy(model, texts, labels)
        rival = _percent(np.array(peers.fasttext_labels(fasttext, texts)) == np.array(labels))
        targets.at_least(f"{name}: accuracy", accuracy, target)
        targets.at_least(f"{name}: lead over fastText", accuracy - rival, 0.01, f"fastText {rival:.2f}")
        bare = list(unpunctuated(texts))
        if name == "independent":
            targets.at_least(f"{name}: six characters", _accuracy(model, [t[:6] for t in bare], labels), 94.5)
        targets.note(f"{name}: without punctuation", _accuracy(model, bare, labels))
        traditional = list(map(OpenCC("s2tw").convert, texts))
        targets.note(f"{name}: in Taiwan's traditional script", _accuracy(model, traditional, labels))
        _confidence_rows(targets, name, model, texts, labels)
        _scramble_rows(targets, name, model, texts)
        targets.note(f"{name}: accuracy of `classic`", _accuracy(classic, texts, labels))
    targets.exit()


if __name__ == "__main__":
    main()
