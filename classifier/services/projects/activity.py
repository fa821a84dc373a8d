from django.contrib.auth.models import User

from classifier.errors import Message
from classifier.models import Activity, Project


def record(project: Project, user: User | None, template: str, /, **values: object) -> None:
    """`template` is marked with gettext_noop, and translated for whoever reads the list."""
    Activity.objects.create(project=project, author=user, message=Message(template, **values).to_json())
