"""`auto` against fastText and an SVM on five tasks, and the speed of training on words."""

import logging
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import jieba
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks import data, peers
from benchmarks.measuring import Targets, run_python, seconds, timed
from benchmarks.saved_models import accuracy, trained
from classifier.engine.training import presets
from classifier.engine.training.auto import train_auto
from classifier.engine.training.trainers import train
from classifier.library.classifiers import model_in

TARGETS = {"sms": 99.5, "email-zh": 98.0, "waimai": 90.0, "thucnews": 90.3, "langid": 99.5}
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+|[^\w\s]")


def _tokens(texts: Sequence[str]) -> list[str]:
    """Put spaces between the Han characters, alphabetic words and punctuation marks."""
    return [" ".join(_TOKEN.findall(text.lower())) for text in texts]


def _percent_right(answers: Sequence[Any], labels: Sequence[str]) -> float:
    return 100 * mean(int(answer == label) for answer, label in zip(answers, labels, strict=True))


class Accuracies(NamedTuple):
    auto: float
    fasttext: float
    svm: float


def _task(targets: Targets, task: str) -> Accuracies:
    rows = data.task(task, "train")
    train_labels, train_texts = zip(*rows, strict=True)
    labels, texts = zip(*data.task(task, "test"), strict=True)
    model = trained(rows, "--preset", "auto")
    fasttext, their_time = timed(
        lambda: peers.fit_fasttext(train_labels, _tokens(train_texts), wordNgrams=2, dim=32, epoch=25, lr=0.5)
    )
    svm = make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True), LinearSVC())
    accuracies = Accuracies(
        accuracy(model, texts, labels),
        _percent_right(peers.best_labels(fasttext, _tokens(texts)), labels),
        _percent_right(svm.fit(train_texts, train_labels).predict(texts), labels),
    )
    chosen = model_in(model).leaderboard[0].name
    detail = f"fastText {accuracies.fasttext:.2f}, SVM {accuracies.svm:.2f}; chose {chosen}"
    targets.at_least(f"{task}: accuracy of `auto`", accuracies.auto, TARGETS[task], detail)
    if task == "thucnews":
        our_time = seconds(lambda: train_auto(rows, presets.AUTO))  # without start-up, as fastText's is
        detail = f"{our_time:.1f} s, {their_time:.1f} s"
        targets.at_most("thucnews: times fastText's training time", our_time / their_time, 5, detail)
    return accuracies


def _words(targets: Targets) -> None:
    rows = data.task("thucnews", "train")
    labels, texts = zip(*rows, strict=True)
    jieba.setLogLevel(logging.ERROR)
    jieba.initialize()
    recipe = presets.adjusted(presets.FAST, {"character_orders": (), "jieba": "precise"})
    ours = seconds(lambda: train(rows, recipe), repeats=2)
    theirs = seconds(
        lambda: make_pipeline(CountVectorizer(analyzer=jieba.lcut), MultinomialNB()).fit(texts, labels)
    )
    detail = f"{ours:.1f} s, {theirs:.1f} s"
    targets.at_most("`fast` on words: times the time of jieba with scikit-learn", ours / theirs, 1, detail)


def main() -> None:
    targets = Targets()
    results = [_task(targets, task) for task in TARGETS]
    ours = 100 - mean(result.auto for result in results)
    fasttext = 100 - mean(result.fasttext for result in results)
    svm = 100 - mean(result.svm for result in results)
    targets.at_most(
        "Mean error of `auto`", ours, min(fasttext, svm), f"fastText {fasttext:.2f}, SVM {svm:.2f}"
    )
    with tempfile.TemporaryDirectory() as folder:
        source, out = data.DATA / "tasks" / "thucnews" / "train.tsv", Path(folder, "model")
        command = run_python(["manage.py", "train", source, "--preset", "auto", "--out", out])
    targets.at_most("thucnews: peak MB of `train --preset auto`", command.megabytes, 2000)
    _words(targets)
    targets.exit()


if __name__ == "__main__":
    main()
