"""The built-in models on clean sentences."""

from collections.abc import Sequence
from statistics import mean

import numpy as np
from opencc import OpenCC

from benchmarks import data, peers
from benchmarks.leads import mean_lead, paired_lead
from benchmarks.measuring import Targets, percent
from benchmarks.saved_models import accuracy, right_rows, single_label
from classifier.engine.examples import Example
from classifier.engine.training.sampling import shuffled, unpunctuated
from classifier.library.classifiers import Classifier
from classifier.workflows import built_in
from scripts.training_data import default_examples, register_examples, training_files


def _calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    bins = np.minimum((confidence * 10).astype(int), 9)
    return 100 * float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def _confidence_rows(
    targets: Targets, name: str, model: Classifier, texts: Sequence[str], labels: Sequence[str]
) -> None:
    verdicts = model.classify_many(texts)
    right = np.array([verdict.label == label for verdict, label in zip(verdicts, labels, strict=True)])
    confidence = np.array([max(verdict.probabilities.values()) for verdict in verdicts])
    decided = np.array([verdict.decided for verdict in verdicts])
    surest = np.argsort(-confidence, kind="stable")[: round(0.95 * len(right))]
    targets.at_least(f"{name}: accuracy on the surest 95%", percent(right[surest]), 99.7)
    targets.at_most(f"{name}: expected calibration error", _calibration_error(confidence, right), 1)
    targets.note(
        f"{name}: accuracy on decided rows", percent(right[decided]), f"{percent(decided):.2f} decided"
    )


def _registers(targets: Targets, default: Classifier, files: list[list[Example]]) -> None:
    model = single_label(built_in.REGISTERS)
    rows = data.genres()
    fasttext = peers.train_fasttext(shuffled(register_examples(files)), peers.tuned_settings("default"))
    by_register = {register: data.texts_of(rows, register) for register in model.labels}
    for register, label, target in (("文言", "文言", 97.5), ("粤语", "白话", 99)):
        texts = by_register[register]
        targets.at_least(
            f"genres: default on {register}", accuracy(default, texts, [label] * len(texts)), target
        )
    for together, target in ((1, 94), (5, 99.5)):
        ours, theirs = {}, {}
        for register, sentences in by_register.items():
            starts = range(0, len(sentences) - together + 1, together)
            texts = ["".join(sentences[start : start + together]) for start in starts]
            ours[register] = right_rows(model, texts, [register] * len(texts))
            theirs[register] = np.array(peers.fasttext_labels(fasttext, texts)) == register
        name = f"genres: `registers` on {together} at a time"
        targets.at_least(f"{name}, mean recall", mean(map(percent, ours.values())), target)
        leads = {register: paired_lead(ours[register], theirs[register]) for register in by_register}
        lead = mean_lead(list(leads.values()))
        detail = f"fastText {mean(map(percent, theirs.values())):.2f}; {lead}"
        targets.at_least(f"{name}, lead over fastText", lead.points, 0.01, detail)
        for register in by_register:
            detail = f"fastText {percent(theirs[register]):.2f}; {leads[register]}"
            targets.note(f"{name}, recall of {register}", percent(ours[register]), detail)
    verdicts = model.classify_many([text for _, text in rows])
    right = np.array([verdict.label == label for verdict, (label, _) in zip(verdicts, rows, strict=True)])
    confidence = np.array([max(verdict.probabilities.values()) for verdict in verdicts])
    targets.at_most(
        "genres: `registers`, expected calibration error", _calibration_error(confidence, right), 2
    )


def main() -> None:
    model, classic = single_label(built_in.DEFAULT), single_label(built_in.CLASSIC)
    files = training_files(data.ALL_TRAIN)
    fasttext = peers.train_fasttext(shuffled(default_examples(files)), peers.tuned_settings("default"))
    targets = Targets()
    for name, target in (("unseen-books", 99.15), ("independent", 99.2)):
        labels, texts = zip(*data.wenyan_dev(name), strict=True)
        ours = right_rows(model, texts, labels)
        theirs = np.array(peers.fasttext_labels(fasttext, texts)) == labels
        lead = paired_lead(ours, theirs)
        targets.at_least(f"{name}: accuracy", percent(ours), target)
        detail = f"fastText {percent(theirs):.2f}; {lead}"
        targets.at_least(f"{name}: lead over fastText", lead.points, 0.01, detail)
        bare = list(unpunctuated(texts))
        if name == "independent":
            targets.at_least(
                f"{name}: six characters", accuracy(model, [text[:6] for text in bare], labels), 94.5
            )
        targets.note(f"{name}: without punctuation", accuracy(model, bare, labels))
        traditional = list(map(OpenCC("s2tw").convert, texts))
        targets.note(f"{name}: in Taiwan's traditional script", accuracy(model, traditional, labels))
        _confidence_rows(targets, name, model, texts, labels)
        targets.note(f"{name}: accuracy of `classic`", accuracy(classic, texts, labels))
    _registers(targets, model, files)
    targets.exit()


if __name__ == "__main__":
    main()
