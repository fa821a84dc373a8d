"""Background jobs, their shards, and the workers that run them."""

from django.db import models
from django.db.models.signals import post_delete
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from classifier.models.projects import Authored
from classifier.models.stored_files import delete_files, random_name

TITLE_LENGTH = 300


class Job(Authored):
    """Work for a worker. Brokers lose and repeat messages, so this row is the truth about it."""

    class Status(models.TextChoices):
        QUEUED = "queued", _("Waiting for a worker")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    class Stage(models.TextChoices):
        READING = "reading", _("Reading the rows")
        STORING = "storing", _("Storing the rows")
        COUNTING = "counting", _("Counting features")
        CALIBRATING = "calibrating", _("Checking on held-out rows")
        FITTING = "fitting", _("Learning from all the rows")
        SCORING = "scoring", _("Classifying the rows")
        MEASURING = "measuring", _("Working out the figures")

    ACTIVE = (Status.QUEUED, Status.RUNNING)

    kind = models.CharField(max_length=20)  # see services/job_kinds.py
    title = models.CharField(max_length=TITLE_LENGTH)
    arguments = models.JSONField(default=dict)
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED, db_index=True)
    stage = models.CharField(max_length=20, choices=Stage, blank=True)
    progress = models.FloatField(default=0)  # from 0 to 1
    error = models.JSONField(null=True)  # a message
    # Each claim takes the next number. A worker with an older one may no longer write.
    attempt = models.PositiveIntegerField(default=0)
    interruptions = models.PositiveIntegerField(default=0)  # how often its worker died or dropped it
    # When it was last sent, or its worker last showed life.
    touched = models.DateTimeField()
    worker = models.CharField(max_length=100, blank=True)  # the name of the last one to claim it
    is_small = models.BooleanField(default=False)  # A busy worker runs it on the side.

    # What it works on or made. Only the job's kind reads these.
    assignment = models.ForeignKey("Assignment", models.CASCADE, null=True)
    corpus_import = models.ForeignKey("Import", models.CASCADE, null=True)
    file = models.ForeignKey("BatchFile", models.CASCADE, null=True)
    lab_model = models.ForeignKey("LabModel", models.CASCADE, null=True)
    labelling = models.ForeignKey("Labelling", models.CASCADE, null=True)
    model = models.ForeignKey("TrainedModel", models.SET_NULL, null=True)
    report = models.ForeignKey("Report", models.SET_NULL, null=True)
    review = models.ForeignKey("Review", models.SET_NULL, null=True)
    study = models.ForeignKey("Study", models.SET_NULL, null=True)
    successor = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # started by this one

    class Meta(Authored.Meta):
        default_related_name = "jobs"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def is_active(self) -> bool:
        return self.status in self.ACTIVE

    @property
    def has_stopped_short(self) -> bool:
        return self.status in (self.Status.FAILED, self.Status.CANCELLED)


class Shard(models.Model):
    """A part of one attempt at a large job, which any worker may take."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="shards")
    attempt = models.PositiveIntegerField()
    # Its work is either described by `part`, or handed over as the file `given`. The job's kind decides.
    part = models.JSONField(null=True)
    given = models.FileField(upload_to=random_name, blank=True)
    holder = models.CharField(max_length=32, blank=True)  # the lease that has taken it; empty while free
    touched = models.DateTimeField(null=True)
    # One result may stand for several shards, and is then kept with the first of them.
    done = models.BooleanField(default=False)
    result = models.FileField(upload_to=random_name, blank=True)

    def __str__(self) -> str:
        return f"Shard {self.pk} of job {self.job_id}"


post_delete.connect(delete_files, Shard)


class Worker(models.Model):
    """A worker process, and when it last showed that it was alive."""

    name = models.CharField(max_length=100, unique=True)
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
