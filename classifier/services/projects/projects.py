"""Creates, renames and deletes projects, and changes their members."""

from django.contrib.auth.models import User
from django.db import transaction

from classifier.common.errors import InputError
from classifier.common.messages import ActivityMessage, ProjectMessage
from classifier.models import BarredUser, Membership, Project, Role
from classifier.services.jobs import jobs
from classifier.services.projects import activity

_ROLE_CHANGES = {
    Role.VIEWER: ActivityMessage.MADE_VIEWER,
    Role.EDITOR: ActivityMessage.MADE_EDITOR,
    Role.OWNER: ActivityMessage.MADE_OWNER,
}


@transaction.atomic
def create_project(*, user: User, name: str) -> Project:
    project = Project.objects.create(name=name)
    project.memberships.create(user=user, role=Role.OWNER)
    activity.record(project, user, ActivityMessage.CREATED_PROJECT, name=name)
    return project


@transaction.atomic
def rename_project(project: Project, *, user: User, name: str) -> None:
    Project.objects.filter(pk=project.pk).update(name=name)
    activity.record(project, user, ActivityMessage.RENAMED_PROJECT, name=name)


@transaction.atomic
def delete_project(project: Project) -> None:
    project.lock()
    jobs.cancel_all(project.jobs.all())
    project.delete()


@transaction.atomic
def change_role(membership: Membership, *, user: User, role: Role) -> None:
    membership.project.lock()
    current = Membership.objects.filter(pk=membership.pk).first()
    if not current:
        raise InputError(ProjectMessage.NO_LONGER_A_MEMBER)
    if role < current.role:
        _step_down(membership)
    Membership.objects.filter(pk=membership.pk).update(role=role)
    activity.record(membership.project, user, _ROLE_CHANGES[role], name=membership.user)


@transaction.atomic
def remove_member(membership: Membership, *, user: User) -> None:
    _step_down(membership)
    membership.delete()
    message = ActivityMessage.LEFT if membership.user == user else ActivityMessage.REMOVED_MEMBER
    activity.record(membership.project, user, message, name=membership.user)


def _step_down(membership: Membership) -> None:
    """Prepare for a member to leave or take a lower role. The last owner may do neither."""
    project = membership.project
    project.lock()  # Or two owners could invitation leave, counting on the other to stay.
    if not project.memberships.filter(role=Role.OWNER).exclude(pk=membership.pk).exists():
        raise InputError(ProjectMessage.NEEDS_AN_OWNER)
    # Their own links, or any other that they have seen, would let them back in.
    project.invitations.filter(author=membership.user).delete()
    BarredUser.objects.bulk_create(
        BarredUser(invitation=invitation, user=membership.user)
        for invitation in project.invitations.exclude(barred__user=membership.user)
    )
