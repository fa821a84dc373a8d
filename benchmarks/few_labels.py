"""Few labels: accuracy with 100 random labels and through the queue, and the intervals of class shares."""

import argparse
import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median

import numpy as np
from bs4 import BeautifulSoup

from benchmarks import data
from benchmarks.few_labels_svm import FewLabelsSvm
from benchmarks.labelling_queue import through_queue
from benchmarks.leads import paired_lead
from benchmarks.measuring import Targets, percent, seconds, timed
from benchmarks.saved_models import right_rows, trained
from benchmarks.site import running_site
from classifier.engine.evaluation.significance import interval
from classifier.engine.examples import Example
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


def _compare(targets: Targets, name: str, ours: list[np.ndarray], theirs: list[np.ndarray]) -> None:
    targets.note(name, percent(theirs), str(paired_lead(ours, theirs)))


def task(targets: Targets, name: str, queue_draws: int) -> None:
    train, test = data.task(name, "train"), data.task(name, "test")
    test_labels, test_texts = zip(*test, strict=True)
    orders = [random.Random(seed).sample(range(len(train)), len(train)) for seed in range(DRAWS)]
    draws = [[train[place] for place in order] for order in orders]
    few_target, queued_target = TARGETS[name]
    svm = FewLabelsSvm(train, test)
    settings = {labels: svm.best_settings(labels) for labels in (FEW, MORE)}

    unqueued = {}
    for labels in (FEW, MORE):
        ours = [right_rows(at_random(rows, labels), test_texts, test_labels) for rows in draws]
        unqueued[labels] = ours
        if labels == FEW:
            targets.at_least(f"{name}, {labels} random labels, %", percent(ours), few_target)
        else:
            targets.note(f"{name}, {labels} random labels, %", percent(ours))
        for setting in settings[labels]:
            theirs = [svm.right_at_random(setting, order, labels) for order in orders]
            _compare(targets, f"SVM on the same, {setting}", ours, theirs)

    queued = [right_rows(through_queue(rows, MORE), test_texts, test_labels) for rows in draws[:queue_draws]]
    detail = f"draws: {', '.join(f'{percent(right):.2f}' for right in queued)}"
    targets.at_least(f"{name}, {MORE} through the queue, %", percent(queued), queued_target, detail)
    lead = paired_lead(queued, unqueued[MORE][:queue_draws])
    targets.at_least(f"{name}, the queue less {MORE} at random", lead.points, 0, str(lead))
    for setting in settings[MORE]:
        theirs = [svm.right_by_least_sure(setting, order, MORE) for order in orders[:queue_draws]]
        _compare(targets, f"SVM on the {MORE} that it is least sure of, {setting}", queued, theirs)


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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--queue-draws",
        type=int,
        choices=range(1, DRAWS + 1),
        default=DRAWS,
        help="how many of the draws also go through a real site's queue, which takes minutes for each",
    )
    queue_draws = parser.parse_args().queue_draws
    targets = Targets()
    for name in TARGETS:
        task(targets, name, queue_draws)
    queue_speed(targets)
    shares(targets)
    targets.exit()


if __name__ == "__main__":
    main()
