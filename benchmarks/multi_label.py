"""Multi-label models and seed words on news events, against an SVM and fastText."""

import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Any

import msgspec
import numpy as np

import classifier
from benchmarks import data, peers
from benchmarks.measuring import Targets, percent, run_python, seconds
from benchmarks.multi_label_svm import fit_svm
from benchmarks.saved_models import trained
from classifier.common.label_sets import LabelSet, label_set
from classifier.engine.arrays import Flags, Floats
from classifier.engine.multi_label.truth import micro_f1, truth_of

EVENTS = data.DATA / "tasks" / "events"
_DRAWS = 5
_FEW_ROWS = 500
_RESAMPLES = 1_000
_FASTTEXT_SETTINGS = [{"lr": rate, "epoch": passes} for rate in (0.5, 1.0) for passes in (25, 75)]

Rows = list[tuple[LabelSet, str]]


def _rows(part: str) -> Rows:
    records = msgspec.json.Decoder().decode_lines((EVENTS / f"{part}.jsonl").read_bytes())
    rows = [(label_set(record["labels"]), record["text"]) for record in records]
    random.Random(0).shuffle(rows)
    return rows


def _texts(rows: Rows) -> list[str]:
    return [text for _, text in rows]


def _truth(rows: Rows, labels: Sequence[str]) -> Flags:
    return truth_of([names for names, _ in rows], labels)


def _trained(rows: Rows, *flags: object) -> Any:
    """Return the model that `train --multi-label` saves."""
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "rows.jsonl"), Path(folder, "model.wenbai")
        records = ({"labels": names, "text": text} for names, text in rows)
        source.write_bytes(msgspec.json.Encoder().encode_lines(records))
        run_python(["manage.py", "train", source, "--multi-label", "--out", out, *flags])
        return classifier.load(out)


def _chosen(model: Any, rows: Rows, labels: Sequence[str]) -> Flags:
    return truth_of([tuple(verdict.labels) for verdict in model.classify_many(_texts(rows))], labels)


def _peer_choice(scores: Floats, training_truth: Flags) -> Flags:
    """Return the labels that score above 0. As Wenbai does, add the best if every training row had one."""
    chosen = scores > 0
    if training_truth.any(axis=1).all():
        chosen[np.arange(len(chosen)), scores.argmax(axis=1)] = True
    return chosen


def _svm_choice(training: Rows, test: Rows, labels: Sequence[str]) -> Flags:
    truth = _truth(training, labels)
    return _peer_choice(fit_svm(_texts(training), truth).decision_function(_texts(test)), truth)


def _fasttext_choice(training: Rows, test: Rows, labels: Sequence[str], settings: dict[str, float]) -> Flags:
    """Return what fastText's one-against-all loss chooses. A row with no label gets one for that."""
    tags = [" __label__".join(str(labels.index(name)) for name in names) or "none" for names, _ in training]
    model = peers.fit_fasttext(
        tags, peers.spaced(_texts(training)), loss="ova", wordNgrams=2, dim=64, **settings
    )
    probabilities = np.zeros((len(test), len(labels)))
    for row, line in enumerate(peers.spaced(_texts(test))):
        # Given a list of lines, fastText 0.9.2 repeats each line's first probability.
        for probability, tag in model.f.predict(line + "\n", -1, 0.0, "strict"):
            if tag != "__label__none":
                probabilities[row, int(tag.removeprefix("__label__"))] = probability
    return _peer_choice(probabilities - 0.5, _truth(training, labels))


def _tuned_fasttext_choice(training: Rows, test: Rows, labels: Sequence[str]) -> Flags:
    """Choose fastText's settings on the last fifth of the training rows."""
    cut = len(training) * 4 // 5
    kept, held_out = training[:cut], training[cut:]

    def held_out_f1(settings: dict[str, float]) -> float:
        return micro_f1(_truth(held_out, labels), _fasttext_choice(kept, held_out, labels, settings))

    return _fasttext_choice(training, test, labels, max(_FASTTEXT_SETTINGS, key=held_out_f1))


def _lead_interval(truth: Flags, ours: Flags, theirs: Flags) -> str:
    """Return the 95% interval of our lead in micro-F1, from resampling the test rows."""
    draws = np.random.default_rng(0).integers(len(truth), size=(_RESAMPLES, len(truth)))
    leads = [micro_f1(truth[rows], ours[rows]) - micro_f1(truth[rows], theirs[rows]) for rows in draws]
    low, high = 100 * np.quantile(leads, [0.025, 0.975])
    return f"lead {low:+.1f} to {high:+.1f}"


def _against_peers(targets: Targets, name: str, model: Any, training: Rows, test: Rows) -> float:
    """Check that the model is not behind either peer, and return its micro-F1 in percent."""
    labels = model.labels
    truth = _truth(test, labels)
    ours = _chosen(model, test, labels)
    our_f1 = 100 * micro_f1(truth, ours)
    has_none = ~truth.any(axis=1)
    choices = {
        "SVM": _svm_choice(training, test, labels),
        "fastText": _tuned_fasttext_choice(training, test, labels),
    }
    for peer, theirs in choices.items():
        their_f1 = 100 * micro_f1(truth, theirs)
        targets.at_least(
            f"{name}: micro-F1, against {peer}", our_f1, their_f1, _lead_interval(truth, ours, theirs)
        )
    if has_none.any():
        for who, chosen in {"Wenbai": ours, **choices}.items():
            left_empty = percent(~chosen[has_none].any(axis=1))
            targets.note(
                f"{name}: texts with no label that get none, {who}", left_empty, f"of {has_none.sum()}"
            )
    return our_f1


def _few_rows(targets: Targets, training: Rows, test: Rows, labels: Sequence[str]) -> None:
    truth = _truth(test, labels)
    seeds = "--seed-words", EVENTS / "seed-words.tsv"

    def f1_of(model: Any) -> float:
        return 100 * micro_f1(truth, _chosen(model, test, labels))

    draws = [random.Random(seed).sample(training, _FEW_ROWS) for seed in range(_DRAWS)]
    with_seeds = [f1_of(_trained(rows, *seeds)) for rows in draws]
    spread = f"{min(with_seeds):.1f} to {max(with_seeds):.1f}"
    targets.at_least("500 rows and seed words: micro-F1", mean(with_seeds), 76, spread)
    targets.note("500 rows alone", mean(f1_of(_trained(rows)) for rows in draws))
    unlabelled: Any = [(None, text) for text in _texts(draws[0])]
    targets.note("Seed words alone", f1_of(_trained(unlabelled, *seeds)))


def _calibration(targets: Targets, model: Any, test: Rows) -> None:
    """Note how often a label is true, among those that the model gives a probability in each band."""
    probabilities = model.predict(_texts(test)).probabilities
    truth = _truth(test, model.labels)
    for low, high in pairwise((0.01, 0.1, 0.5, 0.9, 1)):
        in_band = (probabilities > low) & (probabilities <= high)
        detail = f"{in_band.sum()} of them, with a mean of {100 * probabilities[in_band].mean():.1f}"
        targets.note(f"True labels at probabilities of {low} to {high}", percent(truth[in_band]), detail)


def _speed(targets: Targets, model: Any, training: Rows) -> None:
    source = EVENTS / "train.jsonl"
    with tempfile.TemporaryDirectory() as folder:
        ours = run_python(["manage.py", "train", source, "--multi-label", "--out", Path(folder, "model")])
    theirs = run_python(["-m", "benchmarks.multi_label_svm", source])
    detail = f"{ours.cpu_seconds:.1f} s, {theirs.cpu_seconds:.1f} s"
    targets.at_most("Training: times the SVM's time", ours.cpu_seconds / theirs.cpu_seconds, 2, detail)
    targets.at_most("Training: peak MB", ours.megabytes, 1000)

    single_label = trained([(names[0], text) for names, text in training])
    texts = _texts(training) * 4
    for method in ("predict", "classify_many"):
        our_time = _scoring_seconds(model, method, texts)
        their_time = _scoring_seconds(single_label, method, texts)
        name = f"`{method}`: times a `fast` model of {len(single_label.labels)} classes"
        targets.at_most(name, our_time / their_time, 2, f"{our_time:.2f} s, {their_time:.2f} s")


def _scoring_seconds(model: Any, method: str, texts: list[str]) -> float:
    return seconds(lambda: getattr(model, method)(texts), repeats=3)


def _with_only(labels: set[str], rows: Rows) -> Rows:
    return [(label_set(labels.intersection(names)), text) for names, text in rows]


def main() -> None:
    targets = Targets()
    training, test = _rows("train"), _rows("test")
    model = _trained(training)
    _speed(targets, model, training)
    targets.at_least("All rows: micro-F1", _against_peers(targets, "All rows", model, training, test), 93.6)
    _calibration(targets, model, test)
    _few_rows(targets, training, test, model.labels)

    sizes = Counter(label for names, _ in training for label in names)
    commonest = {label for label, _ in sizes.most_common(10)}
    training, test = _with_only(commonest, training), _with_only(commonest, test)
    _against_peers(targets, "Ten labels", _trained(training), training, test)
    targets.exit()


if __name__ == "__main__":
    main()
