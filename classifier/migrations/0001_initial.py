import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import classifier.models.stored_files


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Corpus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="Name")),
                ("revision", models.PositiveIntegerField(default=0)),
            ],
            options={
                "ordering": ["name", "pk"],
            },
        ),
        migrations.CreateModel(
            name="FailedLogin",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("username", models.CharField(max_length=150)),
                ("address", models.CharField(max_length=64)),
                ("at", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="Name")),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("model_versions", models.JSONField(default=dict)),
            ],
            options={
                "ordering": ["name", "pk"],
            },
        ),
        migrations.CreateModel(
            name="StoredFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255, unique=True)),
                ("size", models.BigIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("seen", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("used", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="BatchFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("name", models.TextField()),
                ("upload", models.FileField(upload_to=classifier.models.stored_files.random_name)),
                ("model_key", models.CharField(max_length=20)),
                ("options", models.JSONField(default=dict)),
                ("preview", models.JSONField(null=True)),
                (
                    "result",
                    models.FileField(blank=True, upload_to=classifier.models.stored_files.random_name),
                ),
                ("outcome", models.JSONField(null=True)),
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
                    "project",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="classifier.project"),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "abstract": False,
                "default_related_name": "batch_files",
            },
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("made_corpus", models.BooleanField(default=False)),
                ("title", models.CharField(max_length=100)),
                ("options", models.JSONField(default=dict)),
                ("preview", models.JSONField(null=True)),
                ("landed", models.BooleanField(default=False)),
                ("rows_added", models.PositiveIntegerField(default=0)),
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
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="classifier.corpus"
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
                "default_related_name": "imports",
            },
        ),
        migrations.CreateModel(
            name="LabModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("tagger", "Tagger"), ("word-counts", "Word Counts")], max_length=20
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "train_upload",
                    models.FileField(blank=True, upload_to=classifier.models.stored_files.random_name),
                ),
                (
                    "test_upload",
                    models.FileField(blank=True, upload_to=classifier.models.stored_files.random_name),
                ),
                ("file", models.FileField(blank=True, upload_to=classifier.models.stored_files.random_name)),
                ("figures", models.JSONField(null=True)),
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
                    "project",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="classifier.project"),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "abstract": False,
                "default_related_name": "lab_models",
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                (
                    "role",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Viewer"), (2, "Editor"), (3, "Owner")], default=1
                    ),
                ),
                ("makes_administrator", models.BooleanField(default=False)),
                ("places_left", models.PositiveIntegerField(default=1)),
                ("expires", models.DateTimeField()),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="classifier.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.AddField(
            model_name="corpus",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="corpora", to="classifier.project"
            ),
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("message", models.JSONField()),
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
                    "project",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="classifier.project"),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "abstract": False,
                "default_related_name": "activities",
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("subject", models.JSONField()),
                ("rival", models.JSONField(null=True)),
                ("corpus_names", models.JSONField()),
                ("order", models.JSONField()),
                ("recipes", models.JSONField()),
                ("accuracy", models.FloatField(null=True)),
                ("findings", models.JSONField()),
                ("learning_curve", models.JSONField(null=True)),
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
                    "project",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="classifier.project"),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "abstract": False,
                "default_related_name": "reports",
            },
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("wrong", "Likely wrong labels"), ("unlabelled", "Unlabelled rows")],
                        max_length=10,
                    ),
                ),
                ("rows_read", models.PositiveIntegerField()),
                ("rows_found", models.PositiveIntegerField()),
                ("keyed_labels", models.JSONField()),
                ("entries", models.JSONField(default=dict)),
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
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="classifier.corpus"),
                ),
                (
                    "project",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="classifier.project"),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "abstract": False,
                "default_related_name": "reviews",
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("preview", "Reading files"),
                            ("import", "Importing"),
                            ("train", "Training a model"),
                            ("report", "Testing a model"),
                            ("learning-curve", "Drawing a learning curve"),
                            ("review", "Finding rows to review"),
                            ("preview-file", "Reading files"),
                            ("classify-file", "Classifying a file"),
                            ("tagger", "Training a tagger"),
                            ("word-counts", "Counting words"),
                        ],
                        max_length=20,
                    ),
                ),
                ("title", models.CharField(max_length=300)),
                ("arguments", models.JSONField(default=dict)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting for a worker"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=20,
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("reading", "Reading the rows"),
                            ("storing", "Storing the rows"),
                            ("counting", "Counting features"),
                            ("calibrating", "Checking on held-out rows"),
                            ("fitting", "Learning from all the rows"),
                            ("scoring", "Classifying the rows"),
                            ("measuring", "Working out the figures"),
                        ],
                        max_length=20,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("error", models.JSONField(null=True)),
                ("attempt", models.PositiveIntegerField(default=0)),
                ("interruptions", models.PositiveIntegerField(default=0)),
                ("touched", models.DateTimeField()),
                ("worker", models.CharField(blank=True, max_length=100)),
                ("is_small", models.BooleanField(default=False)),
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
                    "batch",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="classifier.import"
                    ),
                ),
                (
                    "file",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="classifier.batchfile"
                    ),
                ),
                (
                    "successor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="classifier.job",
                    ),
                ),
                (
                    "lab_model",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="classifier.labmodel"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="classifier.project"),
                ),
                (
                    "report",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="classifier.report"
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="classifier.review"
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "abstract": False,
                "default_related_name": "jobs",
            },
        ),
        migrations.CreateModel(
            name="Shard",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attempt", models.PositiveIntegerField()),
                ("part", models.JSONField(null=True)),
                ("given", models.FileField(blank=True, upload_to=classifier.models.stored_files.random_name)),
                ("holder", models.CharField(blank=True, max_length=32)),
                ("touched", models.DateTimeField(null=True)),
                ("done", models.BooleanField(default=False)),
                (
                    "result",
                    models.FileField(blank=True, upload_to=classifier.models.stored_files.random_name),
                ),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="shards",
                        to="classifier.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrainedModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("name", models.CharField(max_length=100)),
                ("version", models.PositiveIntegerField()),
                ("file", models.FileField(upload_to=classifier.models.stored_files.random_name)),
                (
                    "fingerprints",
                    models.FileField(blank=True, upload_to=classifier.models.stored_files.random_name),
                ),
                ("preset", models.CharField(max_length=20)),
                ("order", models.JSONField(null=True)),
                ("corpus_names", models.JSONField()),
                ("list_names", models.JSONField()),
                ("rows", models.PositiveIntegerField()),
                ("held_out_accuracy", models.FloatField(null=True)),
                ("published", models.BooleanField(default=False)),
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
                    "project",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="classifier.project"),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "abstract": False,
                "default_related_name": "trained_models",
            },
        ),
        migrations.AddField(
            model_name="report",
            name="model",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, to="classifier.trainedmodel"
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="model",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, to="classifier.trainedmodel"
            ),
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("file", models.FileField(upload_to=classifier.models.stored_files.random_name)),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="classifier.import",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="WordList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="Name")),
                (
                    "kind",
                    models.CharField(
                        choices=[("stopwords", "Stopword list"), ("keywords", "Keyword list")],
                        default="stopwords",
                        max_length=10,
                        verbose_name="Kind",
                    ),
                ),
                ("words", models.JSONField(default=list)),
                ("version", models.PositiveIntegerField(default=1)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="word_lists",
                        to="classifier.project",
                    ),
                ),
            ],
            options={
                "ordering": ["name", "pk"],
            },
        ),
        migrations.CreateModel(
            name="ConfirmedRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("row_id", models.BigIntegerField()),
                ("version", models.PositiveIntegerField()),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="confirmed_rows",
                        to="classifier.corpus",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("row_id", "version"), name="one_confirmation")
                ],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Viewer"), (2, "Editor"), (3, "Owner")], verbose_name="Role"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="classifier.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-role", "pk"],
                "constraints": [models.UniqueConstraint(fields=("project", "user"), name="one_membership")],
            },
        ),
        migrations.CreateModel(
            name="ReportRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("corpus_id", models.BigIntegerField()),
                ("row_id", models.BigIntegerField()),
                (
                    "result",
                    models.CharField(
                        choices=[("right", "Right"), ("wrong", "Wrong"), ("undecided", "Undecided")],
                        max_length=9,
                    ),
                ),
                ("truth", models.SmallIntegerField()),
                ("favoured", models.SmallIntegerField()),
                ("reason", models.CharField(blank=True, max_length=20)),
                ("probability", models.FloatField()),
                ("leaked", models.BooleanField()),
                ("fold", models.SmallIntegerField(null=True)),
                ("rival_favoured", models.SmallIntegerField(null=True)),
                ("behind", models.SmallIntegerField(null=True)),
                ("clues", models.JSONField(null=True)),
                ("source", models.TextField(blank=True)),
                ("text", models.TextField()),
                (
                    "report",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rows",
                        to="classifier.report",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["report", "result", "id"], name="report_rows_by_result"),
                    models.Index(
                        fields=["report", "result", "truth", "favoured", "id"], name="report_rows_by_cell"
                    ),
                    models.Index(
                        condition=models.Q(("leaked", True)),
                        fields=["report", "id"],
                        name="report_rows_leaked",
                    ),
                    models.Index(
                        condition=models.Q(("rival_favoured__isnull", False)),
                        fields=["report", "id"],
                        name="report_rows_disputed",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="ReviewItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rank", models.PositiveIntegerField()),
                ("row_id", models.BigIntegerField()),
                ("version", models.PositiveIntegerField()),
                ("label", models.CharField(max_length=100)),
                ("suggestion", models.TextField()),
                ("confidence", models.FloatField()),
                ("given", models.FloatField()),
                ("rival", models.TextField()),
                ("clues", models.JSONField()),
                (
                    "decision",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("kept", "Kept"),
                            ("labelled", "Labelled"),
                            ("deleted", "Deleted"),
                            ("skipped", "Skipped"),
                        ],
                        max_length=10,
                    ),
                ),
                ("new_label", models.CharField(blank=True, max_length=100)),
                ("touched", models.DateTimeField(null=True)),
                ("step", models.PositiveIntegerField(null=True)),
                ("deleted_row", models.JSONField(null=True)),
                (
                    "editor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="classifier.review",
                    ),
                ),
            ],
            options={
                "ordering": ["rank"],
                "constraints": [models.UniqueConstraint(fields=("review", "rank"), name="one_rank")],
            },
        ),
        migrations.CreateModel(
            name="Row",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=100, verbose_name="Label")),
                (
                    "split",
                    models.CharField(
                        choices=[("train", "Training"), ("test", "Test")],
                        default="train",
                        max_length=5,
                        verbose_name="Used for",
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("length_band", models.PositiveSmallIntegerField()),
                ("title", models.TextField(blank=True, verbose_name="Title")),
                ("source", models.TextField(blank=True, verbose_name="Source")),
                ("text", models.TextField(verbose_name="Text")),
                (
                    "batch",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rows",
                        to="classifier.import",
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="classifier.corpus"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["corpus", "label"], name="classifier__corpus__c6331c_idx")],
            },
        ),
        migrations.CreateModel(
            name="RowCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.CharField(max_length=100)),
                ("split", models.CharField(max_length=5)),
                ("length_band", models.PositiveSmallIntegerField()),
                ("rows", models.IntegerField()),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="row_counts",
                        to="classifier.corpus",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("corpus", "label", "split", "length_band"), name="one_count"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="FileChunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("data", models.BinaryField()),
                (
                    "file",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="classifier.storedfile",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("file", "number"), name="one_chunk")],
            },
        ),
        migrations.AddConstraint(
            model_name="trainedmodel",
            constraint=models.UniqueConstraint(fields=("project", "name", "version"), name="one_version"),
        ),
    ]
