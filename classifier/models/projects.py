"""Projects, their members, and their lists of activity."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

NAME_LENGTH = 100


class Role(models.IntegerChoices):
    """Each role may do all that a lower one may."""

    VIEWER = 1, _("Viewer")
    EDITOR = 2, _("Editor")
    OWNER = 3, _("Owner")


class Project(models.Model):
    name = models.CharField(_("Name"), max_length=NAME_LENGTH)
    created = models.DateTimeField(auto_now_add=True)
    # Each model name's last version, so that a deleted version's number is never used again.
    model_versions = models.JSONField(default=dict)

    # The role of the user that access.py loaded it for.
    role: int = 0

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])

    def lock(self) -> None:
        """Make other changes to the project wait until this transaction ends.

        Take it before any other write, so that no two transactions can wait for each other.
        """
        Project.objects.select_for_update().filter(pk=self.pk).first()

    @property
    def role_name(self) -> str:
        return str(Role(self.role).label)

    @property
    def can_edit(self) -> bool:
        return self.role >= Role.EDITOR

    @property
    def can_manage(self) -> bool:
        return self.role >= Role.OWNER


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    # Protected, so that deleting a user cannot leave a project without an owner.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="memberships")
    role = models.PositiveSmallIntegerField(_("Role"), choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]
        ordering = ["-role", "pk"]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class Authored(models.Model):
    """Something that a member made in a project."""

    project = models.ForeignKey(Project, models.CASCADE)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
        ordering = ["-pk"]


class Activity(Authored):
    """Who changed what. Names are copied in, so an entry outlives what it speaks of."""

    message = models.JSONField()

    class Meta(Authored.Meta):
        default_related_name = "activities"

    def __str__(self) -> str:
        return f"Activity {self.pk}"
