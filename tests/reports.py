"""Models and reports, made by running their jobs in this process."""

from classifier.services.reports import reports
from classifier.services.training import training
from tests.workers import ran


def model_of(team, corpus, name="Topics", **choices):
    params = training.TrainingParams(
        name, **{"preset": "fast", "corpus_ids": [corpus.pk], "list_ids": []} | choices
    )
    return ran(training.start_training(team.project, user=team.owner, params=params)).model


def report_on(team, corpus, subject, split="", **choices):
    params = reports.ReportParams(str(subject), [corpus.pk], split, **choices)
    return ran(reports.start_report(team.project, user=team.owner, params=params)).report
