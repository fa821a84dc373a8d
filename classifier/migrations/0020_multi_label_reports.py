from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classifier", "0019_label_sets_and_seed_words"),
    ]

    operations = [
        migrations.AddField(
            model_name="report",
            name="is_multi_label",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="reportrow",
            name="found_labels",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="reportrow",
            name="missed_labels",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="reportrow",
            name="mistakes",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="reportrow",
            name="rival_labels",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="reportrow",
            name="wrongly_given_labels",
            field=models.TextField(null=True),
        ),
    ]
