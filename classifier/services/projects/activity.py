"""Keeps a project's list of who changed what."""

from django.contrib.auth.models import User

from classifier.common.messages import Message, Template
from classifier.models import Activity, Project


def record(project: Project, user: User | None, template: Template, /, **values: object) -> Activity:
    return Activity.objects.create(
        project=project, author=user, message=Message(template, **values).to_json()
    )
