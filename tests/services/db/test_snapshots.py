"""A job reads one moment of its data, and holds nobody up."""

from collections import Counter

import pytest

from classifier.engine.evaluation.folds import FoldConfig
from classifier.services.corpora import labels
from classifier.services.imports import undoing
from classifier.services.trained_models import trained_models
from tests.colleagues import while_rows_are_read
from tests.formats.helpers import read_file
from tests.reports import model_of, report_on
from tests.reviews import NOISY, WRONG, review_of
from tests.teams import rows_of

pytestmark = pytest.mark.django_db(transaction=True)

SIZES = Counter(label for label, _ in NOISY)


@pytest.fixture(params=["renames a label again and again", "undoes the import"])
def corpus(request, team, monkeypatch):
    corpus = team.corpus(NOISY, duplicates="keep")

    def edit(number):
        if request.param.startswith("renames"):
            labels.rename(corpus, user=team.owner, old="sea" + "s" * number, new="seas" + "s" * number)
        elif not number:
            undoing.undo(corpus.imports.get(), user=team.owner)

    edits = while_rows_are_read(monkeypatch, edit)
    yield corpus
    assert len(edits) > 5
    assert "sea" not in dict(rows_of(corpus))


@pytest.mark.parametrize("shard_characters", [10**9, 200], ids=["whole", "in shards"])
def test_training(team, corpus, settings, shard_characters):
    settings.SHARD_CHARACTERS = shard_characters
    stored = model_of(team, corpus)
    assert (set(trained_models.load(stored).labels), stored.rows) == (set(SIZES), len(NOISY))


def test_a_report(team, corpus):
    report = report_on(team, corpus, "fast", cross_validation=FoldConfig())
    assert Counter(report.findings["labels"][row.truth] for row in report.rows.all()) == SIZES


def test_a_review(team, corpus):
    review = review_of(team, corpus, preset="fast")
    assert review.cards.count() == len(WRONG)


def test_an_export(team, corpus):
    content = team.client().get(f"/corpora/{corpus.pk}/export/csv/").getvalue()
    assert read_file("a.csv", content).rows == NOISY
