from typing import Any

from django.db import migrations, models

EVERY_PART = 63  # all the Edit flags


def mark_edited_rows(apps: Any, schema_editor: Any) -> None:
    """Marks every row that has changed at all, since nothing recorded who changed it or how."""
    apps.get_model("classifier", "Row").objects.filter(version__gt=1).update(edits=EVERY_PART)
    # A review keeps the rows that it deleted, and may put them back.
    items = apps.get_model("classifier", "ReviewItem").objects.filter(deleted_row__version__gt=1)
    for item in items:
        item.deleted_row["edits"] = EVERY_PART
        item.save(update_fields=["deleted_row"])


class Migration(migrations.Migration):
    dependencies = [
        ("classifier", "0009_picked_rows"),
    ]

    operations = [
        migrations.AddField(
            model_name="row",
            name="edits",
            field=models.PositiveSmallIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="sharedrow",
            name="cells",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="sharedrow",
            name="source",
            field=models.TextField(db_default=""),
        ),
        migrations.AddField(
            model_name="sharedrow",
            name="split",
            field=models.CharField(db_default="", max_length=5),
        ),
        migrations.AddField(
            model_name="sharedrow",
            name="title",
            field=models.TextField(db_default=""),
        ),
        migrations.AddField(
            model_name="sharedrow",
            name="was_picked",
            field=models.BooleanField(null=True),
        ),
        migrations.AlterField(
            model_name="sharedrow",
            name="row_id",
            field=models.BigIntegerField(),
        ),
        migrations.AddIndex(
            model_name="sharedrow",
            index=models.Index(fields=["row_id", "later_import"], name="shared_row"),
        ),
        migrations.RunPython(mark_edited_rows, migrations.RunPython.noop),
    ]
