"""Models and reports, made by running their jobs in this process."""

from classifier.models import Job
from classifier.services.reports import reports
from classifier.services.training import training
from tests.pages import soup
from tests.workers import ran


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
