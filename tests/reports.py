"""Models and reports, made by running their jobs in this process."""

import random

from classifier.models import Job
from classifier.services.reports import reports
from classifier.services.training import training
from tests.pages import soup
from tests.workers import ran

_SIGHTS = {"hill": "山石", "sea": "海浪", "town": "街楼"}


def scenes(rows, seed=0):
    """Return distinct texts that each name any number of sights, with a label for each sight."""
    chance = random.Random(seed)
    examples = []
    for number in range(rows):
        labels = tuple(label for label in _SIGHTS if chance.random() < 0.4)
        sights = "，还有".join(chance.sample([_SIGHTS[label] for label in labels], len(labels)))
        examples.append((labels, f"那里有{sights or '云'}。{seed}-{number}"))
    return examples


def model_of(team, corpus, name="Topics", **choices):
    params = training.TrainingParams(
        name, **{"preset": "fast", "corpus_ids": [corpus.pk], "list_ids": []} | choices
    )
    return ran(training.start_training(team.project, user=team.owner, params=params)).model


def report_on(team, corpus, subject, split="", **choices):
    params = reports.ReportParams(str(subject), [corpus.pk], split, **choices)
    return ran(reports.start_report(team.project, user=team.owner, params=params)).report


def outcome(team, address, fields=None):
    """Posts, runs every job that follows, and gives the page that the user ends on."""
    target = team.client().post(address, fields)["Location"]
    while job := Job.objects.filter(status="queued").first():
        assert ran(job).status == "done"
    return soup(team.client().get(target, follow=True))
