"""Few labels: accuracy with 100 random labels and through the queue, and the intervals of class shares."""

import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median

import numpy as np
from bs4 import BeautifulSoup
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks import data
from benchmarks.labelling_queue import STEP, through_queue
from benchmarks.measuring import Targets, percent, seconds, timed
from benchmarks.saved_models import accuracy_on, trained
from benchmarks.site import running_site
from classifier.engine.evaluation.significance import interval
from classifier.engine.examples import Example
from classifier.engine.labelling.drawing import FIRST_RANDOM
from classifier.engine.labelling.learning import Lesson
from classifier.engine.labelling.texts import Text
from classifier.library.classifiers import Classifier

# Each task's accuracy with FEW random labels, and with MORE through the queue.
TARGETS = {"waimai": (82.5, 86), "thucnews": (71, 77.5), "sms": (98.5, 99)}
DRAWS = 5
FEW = 100
MORE = 400
SHARE_DRAWS = 500
SHARE_SAMPLE = 150


def at_random(rows: list[Example], labels: int) -> Classifier:
    return trained([*rows[:labels], *(("", text) for _, text in rows[labels:])], "--preset", "few-labels")


def svm(rows: list[Example], test: list[Example], labels: int, *, least_sure: bool = False) -> float:
    """Return an SVM's accuracy with this many labels, taken in order or where it is least sure."""
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), min_df=2, sublinear_tf=True)
    values = vectorizer.fit_transform(text for _, text in rows)
    truth = np.array([label for label, _ in rows])
    chosen = list(range(FIRST_RANDOM if least_sure else labels))
    model = LinearSVC().fit(values[chosen], truth[chosen])
    while len(chosen) < labels:
        scores = model.decision_function(values)
        margins = abs(scores) if scores.ndim == 1 else np.diff(np.sort(scores)[:, -2:]).ravel()
        margins[chosen] = np.inf
        chosen += margins.argsort()[:STEP].tolist()
        model = LinearSVC().fit(values[chosen], truth[chosen])
    return 100 * model.score(vectorizer.transform(text for _, text in test), [label for label, _ in test])


def task(targets: Targets, name: str) -> None:
    train, test = data.task(name, "train"), data.task(name, "test")
    draws = [random.Random(seed).sample(train, len(train)) for seed in range(DRAWS)]
    few_target, queued_target = TARGETS[name]

    few = mean(accuracy_on(at_random(rows, FEW), test) for rows in draws)
    svm_few = mean(svm(rows, test, FEW) for rows in draws)
    targets.at_least(f"{name}, {FEW} random labels, %", few, few_target, f"SVM {svm_few:.2f}")

    queued = mean(accuracy_on(through_queue(rows, MORE), test) for rows in draws)
    svm_random = mean(svm(rows, test, MORE) for rows in draws)
    svm_active = mean(svm(rows, test, MORE, least_sure=True) for rows in draws)
    detail = f"SVM {svm_random:.2f} at random, {svm_active:.2f} by least sure"
    targets.at_least(f"{name}, {MORE} through the queue, %", queued, queued_target, detail)

    unqueued = mean(accuracy_on(at_random(rows, MORE), test) for rows in draws)
    targets.at_least(f"{name}, the queue less {MORE} at random", queued - unqueued, 0, f"{unqueued:.2f}")


def share_draw(rows: list[Example], seed: int) -> tuple[bool, float]:
    """Return whether a share's interval covers the truth, and its width over that of the sample's own.

    The sample is all that the model learns from, as early in the queue.
    """
    sample = set(random.Random(seed).sample(range(len(rows)), SHARE_SAMPLE))
    texts = [
        Text(text, (label,), is_random=True) if place in sample else Text(text)
        for place, (label, text) in enumerate(rows)
    ]
    _, figures = Lesson(texts).measured(len(rows))
    share = figures.estimates[0].shares[-1]  # of all the rows, for the last class
    has_label = [label == share.label for label, _ in rows]
    low, high = interval(sum(has_label[place] for place in sample), SHARE_SAMPLE) or (0, 1)
    return share.low <= mean(has_label) <= share.high, (share.high - share.low) / (high - low)


def shares(targets: Targets) -> None:
    with ProcessPoolExecutor() as pool:
        draws = pool.map(partial(share_draw, data.task("waimai", "train")), range(SHARE_DRAWS), chunksize=10)
        covered, widths = zip(*draws, strict=True)
    targets.at_least("Share intervals that cover the truth, %", percent(covered), 93)
    targets.at_most("The same", percent(covered), 97)
    targets.at_least("Narrower than the sample's own, %", 100 * (1 - mean(widths)), 25)


def queue_speed(targets: Targets) -> None:
    """Measure the wait from sending one label to having the next row's page."""
    rows = {text: label for label, text in data.wenyan_train()[:100_000]}
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder)) as (user, _):
        project = user.new_project("Queue")
        corpus = user.import_files(project, {"rows.tsv": data.as_tsv(("", text) for text in rows)}).corpus
        peer = median(seconds(partial(user.open, corpus)) for _ in range(21))
        names = {
            "form-TOTAL_FORMS": "2",
            "form-INITIAL_FORMS": "0",
            "form-0-label": "文言",
            "form-1-label": "白话",
        }
        user.post(f"{corpus}classes/", (), version="0", **names)
        page = user.open(f"{corpus}labelling/").text
        waits = []

        def next_page(card: BeautifulSoup) -> str:
            sent = {
                name: str(card.select(f".keys [name={name}]")[0]["value"]) for name in ("row_id", "version")
            }
            label = rows.get(card.select(".painting")[0].text, "")
            user.post(f"{corpus}labelling/", (), typed=label, decision="" if label else "skipped", **sent)
            return user.open(f"{corpus}labelling/").text

        for _ in range(300):
            page, wait = timed(partial(next_page, BeautifulSoup(page, "html.parser")))
            waits.append(wait)
        detail = f"{median(waits):.3f} s, {max(waits):.2f} s at most, and {peer:.3f} s"
        targets.at_most("The next row while it learns, over a corpus page", median(waits) / peer, 3, detail)


def main() -> None:
    targets = Targets()
    for name in TARGETS:
        task(targets, name)
    queue_speed(targets)
    shares(targets)
    targets.exit()


if __name__ == "__main__":
    main()
