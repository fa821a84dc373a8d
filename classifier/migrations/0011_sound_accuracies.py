import io
import json
import zipfile
from typing import Any

from django.db import migrations, models

MIN_MEASURED_ROWS = 30


def held_out_rows(apps: Any, file_name: str) -> int:
    """Return how many rows measured a stored model, or 0 if its file cannot be read."""
    chunks = apps.get_model("classifier", "FileChunk").objects.filter(file__name=file_name).order_by("number")
    data = b"".join(bytes(chunk.data) for chunk in chunks.iterator(8))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return json.loads(archive.read("wenbai.json"))["held_out"]["rows"]
    except Exception:  # A damaged model must not stop an upgrade.
        return 0


def withdraw_unsound_accuracies(apps: Any, schema_editor: Any) -> None:
    measured = apps.get_model("classifier", "TrainedModel").objects.exclude(held_out_accuracy=None)
    for model in list(measured):
        if model.picked_rows or held_out_rows(apps, model.file.name) < MIN_MEASURED_ROWS:
            measured.filter(pk=model.pk).update(held_out_accuracy=None)

    reports = apps.get_model("classifier", "Report")._base_manager
    for pk in list(reports.values_list("pk", flat=True)):
        findings = reports.values_list("findings", flat=True).get(pk=pk)
        findings["picked_tested"] = findings.pop("picked", 0)
        rows = sum(cell[-1] for cell in findings["cells"])
        is_sound = rows >= MIN_MEASURED_ROWS and not findings["picked_tested"]
        reports.filter(pk=pk).update(findings=findings, is_sound=is_sound)


def relearn_figures(apps: Any, schema_editor: Any) -> None:
    """Note which rows each queue's figures describe, and have them worked out again when next shown."""
    for labelling in apps.get_model("classifier", "Labelling").objects.all():
        if not labelling.figures:
            continue
        rows = apps.get_model("classifier", "Row").objects.filter(corpus=labelling.corpus_id)
        answered = labelling.items.filter(given__gt=0).aggregate(last=models.Max("row_id", default=0))["last"]
        # If rows were imported after the labelling, the sample is of those before them.
        its_import = rows.filter(pk=answered).values_list("batch", flat=True).first()
        last_row = rows.filter(batch=its_import).aggregate(last=models.Max("pk", default=0))["last"]
        labelling.figures["last_row"] = max(last_row, answered)
        if labelling.figures.get("sample", 0) < MIN_MEASURED_ROWS:
            labelling.figures["curve"] = []
        labelling.revision = None
        labelling.save(update_fields=["figures", "revision"])


class Migration(migrations.Migration):
    dependencies = [
        ("classifier", "0010_edited_rows"),
    ]

    operations = [
        migrations.AddField(
            model_name="report",
            name="is_sound",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(withdraw_unsound_accuracies, migrations.RunPython.noop),
        migrations.RunPython(relearn_figures, migrations.RunPython.noop),
    ]
