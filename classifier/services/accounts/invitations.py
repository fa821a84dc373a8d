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
    """A new one-time token, in place of any earlier one, for as long as there is no administrator."""
    Invitation.objects.filter(makes_administrator=True).delete()
    return None if has_administrator() else _issue(makes_administrator=True)


@transaction.atomic
def invite(*, user: User, places: int, project: Project | None = None, role: Role = Role.VIEWER) -> str:
    if project:
        activity.record(project, user, ActivityMessage.INVITED)
    return _issue(author=user, project=project, role=role, places_left=places)


def present_role(invitation: Invitation, user: User) -> Role | None:
    found = Membership.objects.filter(project=invitation.project_id or 0, user=user.pk or 0).first()
    return Role(found.role) if found else None


def why_useless(invitation: Invitation, user: User) -> Message | None:
    """Why this project's link can give the user nothing, if it cannot."""
    if (present_role(invitation, user) or 0) >= invitation.role:
        return Message(ProjectMessage.ALREADY_A_MEMBER)
    if invitation.barred.filter(user=user.pk or 0).exists():
        return Message(ProjectMessage.BARRED_FROM_LINK)
    return None


@transaction.atomic
def accept(invitation: Invitation, *, user: User) -> None:
    """`user` may be new and not yet saved: nobody is created unless the link still has a place."""
    if project := invitation.project:
        project.lock()
        if reason := why_useless(invitation, user):
            raise InputError(reason.template)
    # The condition is in the UPDATE, so two people cannot both take the last place.
    if not usable().filter(pk=invitation.pk).update(places_left=F("places_left") - 1):
        raise InputError(ProjectMessage.LINK_EXPIRED)
    user.is_superuser |= invitation.makes_administrator
    user.save()
    if project:
        _, is_new = project.memberships.update_or_create(user=user, defaults={"role": invitation.role})
        joined, raised = (
            ActivityMessage.JOINED,
            ActivityMessage.TOOK_HIGHER_ROLE,
        )
        activity.record(project, user, joined if is_new else raised)
