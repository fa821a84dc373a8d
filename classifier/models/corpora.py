from enum import IntFlag

from django.db import models
from django.db.models.signals import post_delete
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from classifier.common.errors import ConflictError
from classifier.common.label_sets import LabelSet
from classifier.common.messages import CorpusMessage
from classifier.models.cells import WithCells
from classifier.models.labels import Label
from classifier.models.projects import NAME_LENGTH, Authored, Project
from classifier.models.stored_files import delete_files, random_name


class Split(models.TextChoices):
    TRAIN = "train", _("Training")
    TEST = "test", _("Test")
    # A model gave its label, so it is neither tested on nor learned from as a labelled row.
    MODEL = "model", _("Model-labelled")


class Edit(IntFlag):
    """The parts of a row that a person can change. The values are stored."""

    TEXT = 1
    LABEL = 2
    SPLIT = 4
    TITLE = 8
    SOURCE = 16
    CELLS = 32


class Corpus(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="corpora")
    name = models.CharField(_("Name"), max_length=NAME_LENGTH)
    revision = models.PositiveIntegerField(default=0)  # goes up whenever its rows change
    is_multi_label = models.BooleanField(default=False, db_default=False)  # A row has any number of labels.

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.pk])

    def lock(self) -> None:
        """Take the project's lock. Whoever held it before may have deleted the corpus."""
        self.project.lock()
        if not Corpus.objects.filter(pk=self.pk).exists():
            raise ConflictError(CorpusMessage.DELETED)

    @property
    def rows(self) -> "models.QuerySet[Row]":
        """Return the rows that users see. An import's rows are hidden until all of them are in."""
        return Row.objects.filter(corpus=self).exclude(
            corpus_import__in=self.imports.filter(is_committed=False)
        )


class Import(Authored):
    """Files on their way into a corpus, and afterwards the means to undo that."""

    # Empty until the import is confirmed, if it is to make a new corpus.
    corpus = models.ForeignKey(Corpus, models.CASCADE, null=True)
    made_corpus = models.BooleanField(default=False)
    touched = models.DateTimeField(null=True)  # when an import that has no job last showed life
    title = models.CharField(max_length=NAME_LENGTH)
    options = models.JSONField(default=dict)
    preview = models.JSONField(null=True)
    is_committed = models.BooleanField(default=False)
    rows_added = models.PositiveIntegerField(default=0)

    class Meta(Authored.Meta):
        default_related_name = "imports"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])


class Upload(models.Model):
    corpus_import = models.ForeignKey(Import, models.CASCADE, related_name="uploads")
    name = models.TextField()  # with the folders that it came in
    file = models.FileField(upload_to=random_name)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


post_delete.connect(delete_files, Upload)


class KeptColumn(models.Model):
    """The name of a column that some of a corpus's rows have, so that no page has to look for them."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="kept_columns", db_index=False)
    name = models.TextField()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["corpus", "name"], name="one_kept_column")]

    def __str__(self) -> str:
        return self.name


class Row(WithCells):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    corpus_import = models.ForeignKey(Import, models.CASCADE, null=True, related_name="rows")
    label = models.ForeignKey(
        Label, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    split = models.CharField(_("Used for"), max_length=5, choices=Split, default=Split.TRAIN)
    # Goes up with every change, so that an edit made from an older version can be caught.
    version = models.PositiveIntegerField(default=1)
    # The version that first had this title and text. An answer about any version since is about this text.
    text_version = models.PositiveIntegerField(default=1, db_default=1)
    length_band = models.PositiveSmallIntegerField()
    title = models.TextField(_("Title"), blank=True)
    source = models.TextField(_("Source"), blank=True)
    text = models.TextField(_("Text"))
    # The name of the user or model that gave the label, unless it was imported.
    labeller = models.TextField(null=True)  # noqa: DJ001
    # It was labelled because a model doubted it or a search found it, so it is no random row.
    was_picked = models.BooleanField(default=False, db_default=False)
    # The Edit flags of the parts that a person has changed, which undoing an import must not lose.
    edits = models.PositiveSmallIntegerField(default=0, db_default=0)

    # Whether the user that it was loaded for is to give a second opinion on it, and must not see the first.
    is_label_hidden: bool = False

    class Meta:
        indexes = [
            models.Index(fields=["corpus", "label"], name="rows_by_label"),
            models.Index(fields=["corpus", "split"], condition=models.Q(was_picked=True), name="picked_rows"),
        ]

    def __str__(self) -> str:
        return self.text[:50]

    @property
    def label_name(self) -> str:
        return self.label.name if self.label else ""

    @property
    def label_names(self) -> LabelSet | None:
        """Return its label set, or None if nobody has labelled it."""
        return self.label.names if self.label else None

    @property
    def has_persons_label(self) -> bool:
        return self.label_id is not None and self.split != Split.MODEL


class SharedRow(WithCells):
    """A row as a later import had it, and left it out as a duplicate. It is used if the first is undone."""

    later_import = models.ForeignKey(Import, models.CASCADE, related_name="shared_rows")
    row_id = models.BigIntegerField()  # A foreign key would make deleting rows in bulk slow.
    # It is empty where only the row's id is known. The row then stays as it is when it passes on.
    split = models.CharField(max_length=5, db_default="")
    title = models.TextField(db_default="")
    source = models.TextField(db_default="")
    was_picked = models.BooleanField(default=False, db_default=False)

    class Meta:
        indexes = [models.Index(fields=["row_id", "later_import"], name="shared_row")]

    def __str__(self) -> str:
        return f"Row {self.row_id}"


def length_band(text: str) -> int:
    """Return the text's length band. Band b holds the lengths from 2^(b−1) to 2^b − 1."""
    return len(text).bit_length()


class RowCount(models.Model):
    """How many rows a corpus has of one kind, so that no page has to count them."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="row_counts", db_index=False)
    label = models.ForeignKey(
        Label, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    split = models.CharField(max_length=5)
    length_band = models.PositiveSmallIntegerField()
    rows = models.IntegerField()

    class Meta:
        indexes = [models.Index(fields=["corpus", "label"], name="counts_by_label")]

    def __str__(self) -> str:
        return f"{self.label}: {self.rows}"
