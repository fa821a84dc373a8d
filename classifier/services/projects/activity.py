"""Keeps a project's list of who changed what."""

from django.contrib.auth.models import User

from classifier.common.messages import Message, Template
from classifier.models import Activity, Project


def record(project: Project, user: User | None, template: Template, /, **values: object) -> Activity:
    return Activity.objects.create(
        project=project, author=user, message=Message(template, **values).to_json()
    )


def forget(project: Project, user: User, entries: dict[str, int]) -> None:
    """Delete the user's entry, and take it out of `entries`, which maps users' ids to entries' ids.

    Labelling and reviewing keep one entry for each user, since a thousand steps would flood the list.
    """
    entry_id = entries.pop(str(user.pk), None)
    if entry_id is not None:
        project.activities.filter(pk=entry_id).delete()
