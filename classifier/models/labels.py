from django.db import models

LABEL_LENGTH = 100


class Label(models.Model):
    """One of a corpus's classes. Everything else refers to it by id, so a rename changes only this record.

    A label that was merged into another stays, and leads to that one. So does a record of each former name.
    Labels are deleted only with their corpus, so references to them have no constraint to slow down imports.
    """

    corpus = models.ForeignKey("Corpus", models.CASCADE, related_name="labels", db_index=False)
    # It is empty on a replaced label whose name has since been given to another.
    name = models.CharField(max_length=LABEL_LENGTH)
    replaced_by = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    # Its place among the classes that the labelling queue offers even when no row has them.
    position = models.PositiveIntegerField(null=True)
    guidance = models.TextField(blank=True)
    key = models.CharField(max_length=1, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "name"], condition=~models.Q(name=""), name="one_label")
        ]
        indexes = [models.Index(fields=["corpus", "replaced_by"], name="labels_of_corpus")]

    def __str__(self) -> str:
        return self.name
