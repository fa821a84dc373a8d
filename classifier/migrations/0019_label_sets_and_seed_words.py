import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classifier", "0018_teachers_marks"),
    ]

    operations = [
        migrations.CreateModel(
            name="LabelPart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="corpus",
            name="is_multi_label",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="label",
            name="set_key",
            field=models.CharField(blank=True, db_default="", default="", max_length=32),
        ),
        migrations.AddField(
            model_name="labelling",
            name="seed_words",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="classifier.wordlist",
            ),
        ),
        migrations.AddField(
            model_name="trainedmodel",
            name="held_out_micro_f1",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="trainedmodel",
            name="is_multi_label",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AlterField(
            model_name="wordlist",
            name="kind",
            field=models.CharField(
                choices=[
                    ("stopwords", "Stopword list"),
                    ("keywords", "Keyword list"),
                    ("allowed", "Allowed words"),
                    ("seed_words", "Seed words"),
                ],
                default="stopwords",
                max_length=10,
                verbose_name="Kind",
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(
                condition=models.Q(("set_key", ""), _negated=True),
                fields=("corpus", "set_key"),
                name="one_label_set",
            ),
        ),
        migrations.AddField(
            model_name="labelpart",
            name="label_set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="classifier.label"
            ),
        ),
        migrations.AddField(
            model_name="labelpart",
            name="part",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="classifier.label"
            ),
        ),
    ]
