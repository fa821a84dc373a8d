from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("classifier", "0016_fill_labels_and_cards")]

    operations = [
        migrations.RemoveField("answer", "item"),
        migrations.RemoveField("answer", "old_label"),
        migrations.AlterField(
            "answer",
            "card",
            models.ForeignKey("classifier.Card", models.CASCADE, related_name="answers", db_index=False),
        ),
        migrations.AddConstraint(
            "answer", models.UniqueConstraint(fields=["card", "user"], name="one_answer_to_a_card")
        ),
        migrations.DeleteModel("QueueItem"),
        migrations.DeleteModel("ReviewItem"),
        migrations.RemoveField("labelling", "classes"),
        migrations.RemoveField("review", "keyed_labels"),
        migrations.RemoveField("sampledrow", "answer"),
        migrations.RemoveField("sampledrow", "labeller"),
        migrations.RemoveField("rowcount", "old_label"),
        migrations.AddIndex("rowcount", models.Index(fields=["corpus", "label"], name="counts_by_label")),
        migrations.RemoveField("row", "old_label"),
        migrations.AlterField("row", "was_picked", models.BooleanField(default=False, db_default=False)),
        migrations.AddField("row", "text_version", models.PositiveIntegerField(default=1, db_default=1)),
        migrations.AddIndex("row", models.Index(fields=["corpus", "label"], name="rows_by_label")),
        migrations.AlterField(
            "sharedrow", "was_picked", models.BooleanField(default=False, db_default=False)
        ),
    ]
