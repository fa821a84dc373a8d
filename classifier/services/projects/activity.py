from django.contrib.auth.models import User

from classifier.common.messages import Message, Template
from classifier.models import Activity, Project


def record(project: Project, user: User | None, template: Template, /, **values: object) -> Activity:
    return Activity.objects.create(
        project=project, author=user, message=Message(template, **values).to_json()
    )


def forget(project: Project, user: User, entries: dict[str, int]) -> None:
    """For work that keeps one entry for each user, since a thousand steps would flood the list."""
    project.activities.filter(pk=entries.pop(str(user.pk), 0)).delete()
