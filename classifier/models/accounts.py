"""Invitations, API tokens and failed logins."""

from django.conf import settings
from django.db import models

from classifier.models.projects import NAME_LENGTH, Project, Role


class Invitation(models.Model):
    """A link that lets people sign up, and join its project if it has one. Only the token's hash is kept."""

    token_hash = models.CharField(max_length=64, unique=True)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.VIEWER)
    makes_administrator = models.BooleanField(default=False)
    places_left = models.PositiveIntegerField(default=1)
    expires = models.DateTimeField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Invitation {self.pk}"


class BarredUser(models.Model):
    """Someone who was removed or demoted while this link was open. It must not undo that."""

    invitation = models.ForeignKey(Invitation, models.CASCADE, related_name="barred")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.user} from invitation {self.invitation_id}"


class ApiToken(models.Model):
    """Lets a program act as its user. Only the token's hash is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=NAME_LENGTH)
    token_hash = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    used = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name


class FailedLogin(models.Model):
    username = models.CharField(max_length=150)
    address = models.CharField(max_length=64)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"{self.username} from {self.address}"
