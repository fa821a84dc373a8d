from django.contrib.auth.models import User
from django.db import transaction

from classifier.common.errors import InputError, gettext_noop
from classifier.models import BarredUser, Membership, Project, Role
from classifier.services.jobs import jobs
from classifier.services.projects import activity

_ROLE_CHANGES = {
    Role.VIEWER: gettext_noop("made %(name)s a viewer"),
    Role.EDITOR: gettext_noop("made %(name)s an editor"),
    Role.OWNER: gettext_noop("made %(name)s an owner"),
}


@transaction.atomic
def create_project(*, user: User, name: str) -> Project:
    project = Project.objects.create(name=name)
    project.memberships.create(user=user, role=Role.OWNER)
    activity.record(project, user, gettext_noop("created the project “%(name)s”"), name=name)
    return project


@transaction.atomic
def rename_project(project: Project, *, user: User, name: str) -> None:
    Project.objects.filter(pk=project.pk).update(name=name)
    activity.record(project, user, gettext_noop("renamed the project to “%(name)s”"), name=name)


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
        raise InputError(gettext_noop("That person is no longer a member."))
    if role < current.role:
        _step_down(membership)
    Membership.objects.filter(pk=membership.pk).update(role=role)
    activity.record(membership.project, user, _ROLE_CHANGES[role], name=membership.user)


@transaction.atomic
def remove_member(membership: Membership, *, user: User) -> None:
    _step_down(membership)
    membership.delete()
    what = gettext_noop("left the project") if membership.user == user else gettext_noop("removed %(name)s")
    activity.record(membership.project, user, what, name=membership.user)


def _step_down(membership: Membership) -> None:
    project = membership.project
    project.lock()  # Or two owners could each leave, counting on the other to stay.
    if not project.memberships.filter(role=Role.OWNER).exclude(pk=membership.pk).exists():
        raise InputError(gettext_noop("A project needs an owner. Make someone else an owner first."))
    # Their own links, or any other that they have seen, would let them back in.
    project.invitations.filter(author=membership.user).delete()
    BarredUser.objects.bulk_create(
        BarredUser(invitation=each, user=membership.user)
        for each in project.invitations.exclude(barred__user=membership.user)
    )
