from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classifier", "0008_labelling"),
    ]

    operations = [
        migrations.AddField(
            model_name="trainedmodel",
            name="picked_rows",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddIndex(
            model_name="row",
            index=models.Index(
                condition=models.Q(("was_picked", True)), fields=["corpus", "split"], name="picked_rows"
            ),
        ),
    ]
