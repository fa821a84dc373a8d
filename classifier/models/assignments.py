"""A class's compositions, and what its teacher has said about them."""

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete
from django.urls import reverse

from classifier.models.projects import NAME_LENGTH, Authored, Project
from classifier.models.stored_files import delete_files, random_name


class Assignment(Authored):
    """A class's compositions, to be proofread together."""

    name = models.CharField(max_length=NAME_LENGTH)
    strictness = models.CharField(max_length=10, default="normal")
    notices = models.JSONField(default=list)  # about how its files were read

    class Meta(Authored.Meta):
        default_related_name = "assignments"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.pk])


class Submission(models.Model):
    """An uploaded file. It is kept so that a Word document can go back with its own formatting."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="submissions")
    name = models.TextField()
    file = models.FileField(upload_to=random_name)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


post_delete.connect(delete_files, Submission)


class Composition(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="compositions")
    name = models.TextField()
    text = models.TextField()
    docx = models.TextField(blank=True)  # the Word file's name among the submissions
    findings = models.JSONField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("composition", args=[self.assignment_id, self.pk])


class Note(models.Model):
    """What a teacher has said about one place in a composition."""

    composition = models.ForeignKey(Composition, models.CASCADE, related_name="notes", db_index=False)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    dismissed = models.BooleanField(default=False)
    remark = models.TextField(blank=True)
    kind = models.CharField(max_length=10, blank=True, default="")  # of the teacher's own mark
    suggestion = models.TextField(null=True)  # noqa: DJ001  # An empty one means "delete it".
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["composition", "start", "end"], name="one_note")]

    def __str__(self) -> str:
        return f"Note {self.pk}"


class MarkingRule(models.Model):
    """A teacher's mark that goes on a word wherever it stands, in one assignment and all later ones."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="marking_rules", db_index=False)
    since = models.DateTimeField()  # when the first of those assignments was created
    word = models.TextField()
    kind = models.CharField(max_length=10)
    suggestion = models.TextField(null=True)  # noqa: DJ001  # An empty one means "delete it".
    remark = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "word"], name="one_marking_rule")]

    def __str__(self) -> str:
        return self.word
