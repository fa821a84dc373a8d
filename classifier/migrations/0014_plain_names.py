"""Gives the stored trainings and reports of every release one shape, with the names that the code uses."""

import io
import json
import zipfile
from typing import Any
from uuid import uuid4

from django.db import migrations

CHUNK_BYTES = 2**20
LIST_KINDS = {"stopwords": "Stopword list", "keywords": "Keyword list"}


def convert_params(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("classifier", "Job").objects
    reports = apps.get_model("classifier", "Report")._base_manager
    models = apps.get_model("classifier", "TrainedModel").objects

    for records, field in ((jobs.filter(kind="report"), "arguments"), (reports.all(), "params")):
        for pk, params in list(records.values_list("pk", field)):
            params["cross_validation"] = params.pop("folding", None)
            records.filter(pk=pk).update(**{field: params})

    for records, field in ((jobs.filter(kind="train"), "arguments"), (models.all(), "params")):
        for pk, params in list(records.values_list("pk", field)):
            if params and "deleted_lists" not in params:
                records.filter(pk=pk).update(**{field: params | {"deleted_lists": []}})


def convert_findings(apps: Any, schema_editor: Any) -> None:
    reports = apps.get_model("classifier", "Report")._base_manager
    for pk in list(reports.values_list("pk", flat=True)):
        findings = reports.values_list("findings", flat=True).get(pk=pk)
        findings.setdefault("by_column", [])
        findings.setdefault("stretched_work", None)
        findings.setdefault("picked_left_out", 0)
        for shortcut in findings["shortcuts"]:
            shortcut["majority_baseline"] = shortcut.pop("baseline")
        if comparison := findings["comparison"]:
            comparison["mcnemar"] = comparison.pop("duel")
        reports.filter(pk=pk).update(findings=findings)


def add_list_copies(apps: Any, schema_editor: Any) -> None:
    """Give each model of release 0.1.0 the copies of its word lists that later models keep."""
    models = apps.get_model("classifier", "TrainedModel").objects
    for model in list(models.filter(list_copies="")):
        if not model.params or not model.params["list_ids"]:
            continue
        features = read_features(apps, model.file.name)
        if features is not None:
            content = json.dumps(copies_of_lists(model, features)).encode()
            models.filter(pk=model.pk).update(list_copies=store_file(apps, content))


def copies_of_lists(model: Any, features: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the copies. A recipe merges the lists of a kind, so each copy has all its kind's words."""
    list_ids = set(model.params["list_ids"])
    remaining = list(model.project.word_lists.filter(pk__in=list_ids, kind__in=LIST_KINDS))
    copies = [
        {
            "id": word_list.pk,
            "name": word_list.name,
            "kind": word_list.kind,
            "words": features[word_list.kind],
        }
        for word_list in remaining
    ]
    deleted_ids = list_ids - {word_list.pk for word_list in remaining}
    if not deleted_ids:
        return copies

    # Nothing recorded a deleted list's kind. Unless the remaining lists settle it, every kind is kept.
    kinds = [kind for kind in LIST_KINDS if features[kind]]
    kinds_without_list = [kind for kind in kinds if all(word_list.kind != kind for word_list in remaining)]
    if len(kinds_without_list) == len(deleted_ids):
        kinds = kinds_without_list
    for kind in kinds:
        copies.append(
            {"id": min(deleted_ids), "name": LIST_KINDS[kind], "kind": kind, "words": features[kind]}
        )
    return copies


def read_features(apps: Any, file_name: str) -> dict[str, Any] | None:
    """Return the feature settings of a stored model's recipe, or None if its file cannot be read."""
    chunks = apps.get_model("classifier", "FileChunk").objects.filter(file__name=file_name).order_by("number")
    data = b"".join(bytes(chunk.data) for chunk in chunks.iterator(8))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return json.loads(archive.read("wenbai.json"))["recipe"]["features"]
    except Exception:  # A damaged model must not stop an upgrade.
        return None


def store_file(apps: Any, content: bytes) -> str:
    """Store the content in the database's file tables, and return its name."""
    files = apps.get_model("classifier", "StoredFile").objects
    file = files.create(name=f"trainedmodel/{uuid4().hex}", size=len(content))
    for number, start in enumerate(range(0, len(content), CHUNK_BYTES)):
        file.chunks.create(number=number, data=content[start : start + CHUNK_BYTES])
    return file.name


class Migration(migrations.Migration):
    dependencies = [("classifier", "0013_import_columns")]

    # PostgreSQL cannot alter a table after its rows have changed in the same transaction, so these go first.
    operations = [
        migrations.RenameField("trainedmodel", "order", "params"),
        migrations.RenameField("report", "order", "params"),
        migrations.RenameField("reportrow", "behind", "runner_up"),
        migrations.RenameField("reportrow", "clues", "phrases"),
        migrations.RunPython(convert_params, migrations.RunPython.noop),
        migrations.RunPython(convert_findings, migrations.RunPython.noop),
        migrations.RunPython(add_list_copies, migrations.RunPython.noop),
    ]
