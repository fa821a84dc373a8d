"""Keeps one activity entry for each person's answers in a deck, since a thousand would flood the list."""

from django.contrib.auth.models import User

from classifier.common.messages import ActivityMessage
from classifier.models import Labelling, Review
from classifier.services.projects import activity


def record_tally(owner: Labelling | Review, user: User, template: ActivityMessage, **counts: int) -> None:
    """Replace the user's entry. There is none while all the counts are 0."""
    owner.refresh_from_db(fields=["entries"])
    owner.project.activities.filter(pk=owner.entries.pop(str(user.pk), 0)).delete()
    if any(counts.values()):
        entry = activity.record(owner.project, user, template, corpus=owner.corpus, **counts)
        owner.entries[str(user.pk)] = entry.pk
    owner.save(update_fields=["entries"])
