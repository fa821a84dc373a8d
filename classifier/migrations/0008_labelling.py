from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import classifier.models.labelling


def mark_picked_rows(apps: Any, schema_editor: Any) -> None:
    """Those that were labelled in a review of the least sure rows."""
    items = apps.get_model("classifier", "ReviewItem").objects.filter(
        review__kind="unlabelled", decision="labelled"
    )
    apps.get_model("classifier", "Row").objects.filter(pk__in=items.values("row_id")).update(was_picked=True)


class Migration(migrations.Migration):
    dependencies = [
        ("classifier", "0007_studies"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="row",
            name="labeller",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="row",
            name="was_picked",
            field=models.BooleanField(null=True),
        ),
        migrations.AlterField(
            model_name="row",
            name="split",
            field=models.CharField(
                choices=[("train", "Training"), ("test", "Test"), ("model", "Model-labelled")],
                default="train",
                max_length=5,
                verbose_name="Used for",
            ),
        ),
        migrations.CreateModel(
            name="Labelling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("classes", models.JSONField(default=list)),
                ("overlap", models.PositiveSmallIntegerField(default=0)),
                ("version", models.PositiveIntegerField(default=0)),
                ("seed", models.BigIntegerField(default=classifier.models.labelling.new_seed)),
                ("entries", models.JSONField(default=dict)),
                ("revision", models.PositiveIntegerField(null=True)),
                ("figures", models.JSONField(default=dict)),
                ("model_revision", models.PositiveIntegerField(null=True)),
                ("sure", models.JSONField(default=list)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "corpus",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labelling",
                        to="classifier.corpus",
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="classifier.trainedmodel",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="classifier.project"),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "abstract": False,
                "default_related_name": "labellings",
            },
        ),
        migrations.AddField(
            model_name="job",
            name="labelling",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, to="classifier.labelling"
            ),
        ),
        migrations.CreateModel(
            name="QueueItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("row_id", models.BigIntegerField()),
                (
                    "way",
                    models.CharField(
                        choices=[("random", "Random"), ("least_sure", "Least Sure"), ("search", "Search")],
                        max_length=10,
                    ),
                ),
                ("rank", models.FloatField(default=0)),
                ("is_double", models.BooleanField(default=False)),
                ("suggestion", models.JSONField(null=True)),
                ("version", models.PositiveIntegerField(null=True)),
                ("touched", models.DateTimeField(null=True)),
                ("given", models.PositiveSmallIntegerField(default=0)),
                ("is_disputed", models.BooleanField(default=False)),
                (
                    "holder",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "labelling",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="classifier.labelling",
                    ),
                ),
            ],
            options={
                "ordering": ["rank", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=100)),
                ("can_undo", models.BooleanField(default=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="classifier.queueitem",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="SampledRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cells", models.TextField(null=True)),
                ("of_kept", models.BooleanField()),
                ("text", models.TextField()),
                ("verdict", models.TextField()),
                ("probability", models.FloatField()),
                ("answer", models.TextField(null=True)),
                ("labeller", models.TextField(blank=True)),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sampled_rows",
                        to="classifier.batchfile",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="queueitem",
            constraint=models.UniqueConstraint(fields=("labelling", "row_id"), name="one_queue_item"),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(fields=("item", "user"), name="one_answer"),
        ),
        migrations.RunPython(mark_picked_rows, migrations.RunPython.noop),
    ]
