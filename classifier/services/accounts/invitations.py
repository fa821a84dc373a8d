"""Links that create the administrator, or let people sign up and join a project."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from classifier.common.errors import InputError
from classifier.common.messages import ActivityMessage, Message, ProjectMessage
from classifier.models import Invitation, Membership, Project, Role
from classifier.services.accounts.tokens import hashed
from classifier.services.projects import activity

LIFETIME = timedelta(days=7)


def _issue(**fields: object) -> str:
    """Create an invitation with these fields, and return its token."""
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(token_hash=hashed(token), expires=timezone.now() + LIFETIME, **fields)
    return token


def usable() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now(), places_left__gt=0)


def find(token: str) -> Invitation | None:
    return usable().filter(token_hash=hashed(token)).select_related("project").first()


def has_administrator() -> bool:
    return User.objects.filter(is_superuser=True).exists()


@transaction.atomic
def set_up_token() -> str | None:
    """Return a new token that creates the administrator, unless there is one. Earlier tokens stop working."""
    Invitation.objects.filter(makes_administrator=True).delete()
    return None if has_administrator() else _issue(makes_administrator=True)


@transaction.atomic
def invite(*, user: User, places: int, project: Project | None = None, role: Role = Role.VIEWER) -> str:
    if project:
        activity.record(project, user, ActivityMessage.INVITED)
    return _issue(author=user, project=project, role=role, places_left=places)


def present_role(invitation: Invitation, user: User) -> Role | None:
    """Return the role that the user already has in the invitation's project, if any."""
    if invitation.project_id is None or user.pk is None:
        return None
    membership = Membership.objects.filter(project=invitation.project_id, user=user.pk).first()
    return Role(membership.role) if membership else None


def why_useless(invitation: Invitation, user: User) -> Message | None:
    """Return the reason why this project's link can give the user nothing, or None if it can."""
    if user.pk is None:  # They have yet to sign up.
        return None
    role = present_role(invitation, user)
    if role is not None and role >= invitation.role:
        return Message(ProjectMessage.ALREADY_A_MEMBER)
    if invitation.barred.filter(user=user.pk).exists():
        return Message(ProjectMessage.BARRED_FROM_LINK)
    return None


@transaction.atomic
def accept(invitation: Invitation, *, user: User) -> None:
    """Use one of the link's places for the user. A new user is saved only if a place is left."""
    project = invitation.project
    if project:
        project.lock()
        if reason := why_useless(invitation, user):
            raise InputError(reason.template)
    # The condition is in the UPDATE, so two people cannot both take the last place.
    if not usable().filter(pk=invitation.pk).update(places_left=F("places_left") - 1):
        raise InputError(ProjectMessage.LINK_EXPIRED)
    if invitation.makes_administrator:
        user.is_superuser = True
    user.save()
    if project:
        _, is_new = project.memberships.update_or_create(user=user, defaults={"role": invitation.role})
        activity.record(project, user, ActivityMessage.JOINED if is_new else ActivityMessage.TOOK_HIGHER_ROLE)
