"""Test reports, and the rows that they tested."""

from django.db import models
from django.urls import reverse

from classifier.models.cells import WithCells
from classifier.models.projects import Authored
from classifier.models.trained import TrainedModel


class _Complete(models.Manager["Report"]):
    """Leaves out the reports whose rows are still being stored or deleted."""

    def get_queryset(self) -> "models.QuerySet[Report]":
        return super().get_queryset().filter(accuracy__isnull=False)


class Report(Authored):
    """What a model or a recipe scored. Names and rows are copied in, so it outlives what it measured."""

    model = models.ForeignKey(TrainedModel, models.SET_NULL, null=True)
    # What was tested, and what it was compared with, as messages that each reader gets in their language.
    subject = models.JSONField()
    rival = models.JSONField(null=True)
    corpus_names = models.JSONField()
    params = models.JSONField()  # see services/reports/report_params.py
    recipes = models.JSONField()
    is_multi_label = models.BooleanField(default=False)
    # This is the micro-F1 in a multi-label report. It is empty, and the report hidden, until all rows are in.
    accuracy = models.FloatField(null=True)
    # Whether a list may show that accuracy: it rests on enough rows, and none of them was picked.
    is_sound = models.BooleanField(default=False)
    findings = models.JSONField()  # see findings.py in services/reports/, and in multi_label/ there
    learning_curve = models.JSONField(null=True)

    objects = _Complete()
    with_hidden = models.Manager["Report"]()

    class Meta(Authored.Meta):
        default_related_name = "reports"

    def __str__(self) -> str:
        return ", ".join(self.corpus_names)

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])

    @property
    def listed_accuracy(self) -> float | None:
        return self.accuracy if self.is_sound and not self.is_multi_label else None

    @property
    def listed_micro_f1(self) -> float | None:
        return self.accuracy if self.is_sound and self.is_multi_label else None


class ReportRow(WithCells):
    """One tested row. They are stored surest first, so that their ids give the lists' order.

    Classes are places in the report's labels, and −1 is none.
    """

    class Result(models.TextChoices):
        RIGHT = "right"
        WRONG = "wrong"
        UNDECIDED = "undecided"

    report = models.ForeignKey(Report, models.CASCADE, related_name="rows")
    # Where the row came from. Not foreign keys: it may since have been changed or deleted.
    corpus_id = models.BigIntegerField()
    row_id = models.BigIntegerField()
    result = models.CharField(max_length=9, choices=Result)
    truth = models.SmallIntegerField()
    favoured = models.SmallIntegerField()
    reason = models.CharField(max_length=20, blank=True)  # why it is undecided
    probability = models.FloatField()
    leaked = models.BooleanField()  # whether the model was trained on it
    fold = models.SmallIntegerField(null=True)  # counted from 1, in a cross-validation
    rival_favoured = models.SmallIntegerField(null=True)  # only where the two disagree
    # For rows that are not right: the class that the favoured one was set against, and the phrases why.
    runner_up = models.SmallIntegerField(null=True)
    phrases = models.JSONField(null=True)  # each as [start, end, bits]
    # A multi-label report has these instead of classes and phrases. See multi_label/stored_rows.py.
    found_labels = models.TextField(null=True)  # noqa: DJ001
    missed_labels = models.TextField(null=True)  # noqa: DJ001
    wrongly_given_labels = models.TextField(null=True)  # noqa: DJ001
    rival_labels = models.TextField(null=True)  # noqa: DJ001
    mistakes = models.JSONField(null=True)
    source = models.TextField(blank=True)
    text = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["report", "result", "id"], name="report_rows_by_result"),
            models.Index(fields=["report", "result", "truth", "favoured", "id"], name="report_rows_by_cell"),
            models.Index(fields=["report", "id"], condition=models.Q(leaked=True), name="report_rows_leaked"),
            models.Index(
                fields=["report", "id"],
                condition=models.Q(rival_favoured__isnull=False),
                name="report_rows_disputed",
            ),
        ]

    def __str__(self) -> str:
        return self.text[:50]
