"""`auto` against a tuned fastText and an SVM on five tasks."""

import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks import data, peers
from benchmarks.leads import mean_lead, paired_lead
from benchmarks.measuring import Targets, cpu_timed, percent, run_python
from benchmarks.saved_models import right_rows, trained
from classifier.engine.examples import Example
from classifier.engine.training import presets
from classifier.engine.training.auto import train_auto
from classifier.library.classifiers import model_in

TARGETS = {"sms": 99.5, "email-zh": 98.0, "waimai": 90.0, "thucnews": 90.3, "langid": 99.5}
PEERS = "fastText", "SVM"


def _svm_labels(rows: Sequence[Example], test_texts: Sequence[str]) -> np.ndarray:
    """Return the answers of an SVM whose C is chosen by cross-validation on the training rows."""
    labels, texts = zip(*rows, strict=True)
    svm = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True),
        GridSearchCV(LinearSVC(random_state=0), {"C": [0.3, 1, 3]}, cv=3),
    )
    return svm.fit(texts, labels).predict(test_texts)


def _training_cost(targets: Targets, rows: Sequence[Example], fasttext_seconds: float) -> None:
    _, ours = cpu_timed(partial(train_auto, rows, presets.AUTO))  # without start-up, as fastText's is
    detail = f"{ours:.1f} s, {fasttext_seconds:.1f} s"
    targets.at_most("thucnews: times fastText's training time", ours / fasttext_seconds, 5, detail)
    with tempfile.TemporaryDirectory() as folder:
        source, out = data.DATA / "tasks" / "thucnews" / "train.tsv", Path(folder, "model")
        command = run_python(["manage.py", "train", source, "--preset", "auto", "--out", out])
    targets.at_most("thucnews: peak MB of `train --preset auto`", command.megabytes, 2000)


def _task(targets: Targets, task: str) -> dict[str, np.ndarray]:
    """Return which test rows `auto` and each peer get right."""
    rows = data.task(task, "train")
    train_labels, train_texts = zip(*rows, strict=True)
    labels, texts = zip(*data.task(task, "test"), strict=True)
    model = trained(rows, "--preset", "auto")
    fasttext, fasttext_seconds = cpu_timed(
        lambda: peers.fit_fasttext(train_labels, peers.tokenised(train_texts), **peers.tuned_settings(task))
    )
    right = {
        "auto": right_rows(model, texts, labels),
        "fastText": np.array(peers.best_labels(fasttext, peers.tokenised(texts))) == labels,
        "SVM": _svm_labels(rows, texts) == labels,
    }
    detail = f"{len(texts):,} rows; chose {model_in(model).leaderboard[0].name}"
    targets.at_least(f"{task}: accuracy of `auto`", percent(right["auto"]), TARGETS[task], detail)
    for peer in PEERS:
        targets.note(f"{task}: {peer}", percent(right[peer]), str(paired_lead(right["auto"], right[peer])))
    if task == "thucnews":
        _training_cost(targets, rows, fasttext_seconds)
    return right


def main() -> None:
    targets = Targets()
    results = [_task(targets, task) for task in data.TASKS]
    ours = mean(percent(right["auto"]) for right in results)
    for peer in PEERS:
        theirs = mean(percent(right[peer]) for right in results)
        lead = mean_lead([paired_lead(right["auto"], right[peer]) for right in results])
        targets.at_least(f"Mean accuracy of `auto`, against {peer}", ours, theirs, str(lead))
    targets.exit()


if __name__ == "__main__":
    main()
