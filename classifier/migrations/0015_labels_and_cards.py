"""Adds the tables of labels and cards. The next migration fills them, and a third drops the old ones."""

from django.conf import settings
from django.db import migrations, models


def id_field() -> tuple[str, models.Field]:
    return "id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


def label_reference() -> models.Field:
    return models.ForeignKey(
        "classifier.Label",
        models.DO_NOTHING,
        null=True,
        related_name="+",
        db_constraint=False,
        db_index=False,
    )


KINDS = [
    ("queue", "Queue"),
    ("disagreement", "Disagreement"),
    ("review", "Review"),
    ("whole_sample", "Whole Sample"),
    ("kept_sample", "Kept Sample"),
]
WAYS = [
    ("random", "Random"),
    ("least_sure", "Least Sure"),
    ("search", "Search"),
    ("second_opinion", "Second Opinion"),
]
DECISIONS = [("kept", "Kept"), ("labelled", "Labelled"), ("deleted", "Deleted"), ("skipped", "Skipped")]


class Migration(migrations.Migration):
    dependencies = [("classifier", "0014_plain_names")]

    operations = [
        migrations.CreateModel(
            "Label",
            [
                id_field(),
                (
                    "corpus",
                    models.ForeignKey(
                        "classifier.Corpus", models.CASCADE, related_name="labels", db_index=False
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "replaced_by",
                    models.ForeignKey("classifier.Label", models.CASCADE, null=True, related_name="+"),
                ),
                ("position", models.PositiveIntegerField(null=True)),
                ("guidance", models.TextField(blank=True)),
                ("key", models.CharField(max_length=1, blank=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=["corpus", "name"], condition=~models.Q(name=""), name="one_label"
                    )
                ],
                "indexes": [models.Index(fields=["corpus", "replaced_by"], name="labels_of_corpus")],
            },
        ),
        migrations.CreateModel(
            "Card",
            [
                id_field(),
                ("kind", models.CharField(max_length=12, choices=KINDS)),
                (
                    "labelling",
                    models.ForeignKey("classifier.Labelling", models.CASCADE, null=True, db_index=False),
                ),
                ("review", models.ForeignKey("classifier.Review", models.CASCADE, null=True)),
                (
                    "file",
                    models.ForeignKey("classifier.BatchFile", models.CASCADE, null=True, db_index=False),
                ),
                ("row_id", models.BigIntegerField()),
                ("rank", models.FloatField(default=0)),
                ("way", models.CharField(max_length=14, choices=WAYS, blank=True)),
                ("was_shown", models.BooleanField(default=False)),
                ("answers_needed", models.PositiveSmallIntegerField(default=1)),
                ("answer_count", models.PositiveSmallIntegerField(default=0)),
                ("row_version", models.PositiveIntegerField(null=True)),
                ("label", label_reference()),
                ("label_probability", models.FloatField(default=0)),
                ("suggestion", label_reference()),
                ("confidence", models.FloatField(default=0)),
                ("runner_up", label_reference()),
                ("phrases", models.JSONField(default=list)),
            ],
            options={
                "default_related_name": "cards",
                "constraints": [
                    models.UniqueConstraint(fields=["labelling", "kind", "row_id"], name="one_card")
                ],
                "indexes": [models.Index(fields=["file", "row_id"], name="sample_cards")],
                "ordering": ["rank", "pk"],
            },
        ),
        migrations.CreateModel(
            "Hold",
            [
                id_field(),
                ("card", models.ForeignKey("classifier.Card", models.CASCADE, related_name="holds")),
                ("user", models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")),
                ("since", models.DateTimeField()),
            ],
        ),
        migrations.RemoveIndex("row", "classifier__corpus__c6331c_idx"),
        migrations.RenameField("row", "label", "old_label"),
        migrations.AddField("row", "label", label_reference()),
        migrations.RemoveConstraint("rowcount", "one_count"),
        migrations.RenameField("rowcount", "label", "old_label"),
        migrations.AddField("rowcount", "label", label_reference()),
        migrations.RemoveConstraint("answer", "one_answer"),
        migrations.RenameField("answer", "label", "old_label"),
        migrations.AlterField(
            "answer",
            "item",
            models.ForeignKey(
                "classifier.QueueItem", models.CASCADE, null=True, related_name="answers", db_index=False
            ),
        ),
        migrations.AddField(
            "answer",
            "card",
            models.ForeignKey(
                "classifier.Card", models.CASCADE, null=True, related_name="answers", db_index=False
            ),
        ),
        migrations.AddField(
            "answer", "decision", models.CharField(max_length=10, choices=DECISIONS, default="labelled")
        ),
        migrations.AddField("answer", "label", label_reference()),
        migrations.AddField("answer", "class_name", models.TextField(blank=True)),
        migrations.AddField("answer", "row_before", models.JSONField(null=True)),
        migrations.AddField("trainedmodel", "label_ids", models.JSONField(default=dict)),
    ]
