"""Release 0.2.0 made under_way/: a backup with queues, reviews and a sample half done, and replies."""

import json

import pytest
from django.contrib.auth.models import User

from classifier.models import Labelling, Review
from classifier.services.cards import dealing
from classifier.services.corpora import row_counts
from classifier.services.imports import undoing
from classifier.services.labelling.disagreements import DisagreementDeck
from classifier.services.labelling.queue import QueueDeck
from classifier.services.reviews.review_deck import ReviewDeck
from tests.labelling import give, take
from tests.released.test_promises import as_far_as
from tests.released.test_trainings_and_reports import FOLDER, restore
from tests.teams import rows_of

EXPECTED = json.loads((FOLDER / "under_way" / "expected.json").read_text("utf-8"))
IDS = EXPECTED["ids"]
# Figures are worked out again, and κ is now Fleiss's.
CHANGED = {"is_learning", "figures", "agreement"}


def undo_last(deck, user):
    dealing.undo(deck, user=user, answer_id=dealing.last_answer(deck, user).pk)


@pytest.mark.django_db(transaction=True)
def test_rows_answers_and_decisions_are_whole_and_the_work_goes_on():
    api = restore(FOLDER / "under_way" / "backup.zip")
    owner, editor = User.objects.get(username="owner"), User.objects.get(username="editor")
    for path, reply in EXPECTED["replies"].items():
        if path.startswith(("corpora/", "files/")):
            kept = {name: value for name, value in reply.items() if name not in CHANGED}
            assert as_far_as(kept, api.get(path).json()) == kept, path

    double = Labelling.objects.get(corpus=IDS["double"])
    old, new = (
        EXPECTED["replies"][f"corpora/{IDS['double']}/labelling"],
        api.get(f"corpora/{IDS['double']}/labelling"),
    )
    assert [each["agreed"] for each in new.json()["agreement"]] == [
        each["agreed"] for each in old["agreement"]
    ]
    give(DisagreementDeck(double), owner, take(DisagreementDeck(double), owner).row, "中评")
    assert DisagreementDeck(double).open_cards().count() == 1

    queue = QueueDeck(Labelling.objects.get(corpus=IDS["queue"]))
    assert (queue.labelled_by(owner), dealing.skips_of(queue, editor).count()) == (100, 1)
    undo_last(queue, owner)
    assert take(queue, owner).row.label is None

    review = ReviewDeck(Review.objects.get(pk=IDS["review"]))
    progress = review.progress(owner)
    assert (progress.kept, progress.labelled, progress.deleted, progress.skipped, progress.elsewhere) == (
        1,
        1,
        1,
        1,
        0,
    )
    assert undoing.tally(review.corpus.imports.get()).edited == 1
    before = rows_of(review.corpus)
    undo_last(review, editor)
    undo_last(review, editor)
    assert (len(rows_of(review.corpus)), rows_of(review.corpus)[0][0]) == (len(before) + 1, "hill")
    assert row_counts.stored(review.corpus) == row_counts.count(review.corpus.rows)
