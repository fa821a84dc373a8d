"""Stored messages name their template by its id, where they held its English sentence."""

import json
from pathlib import Path
from typing import Any

from django.db import migrations

FIELDS_WITH_MESSAGES = {
    "Activity": ["message"],
    "Assignment": ["notices"],
    "BatchFile": ["preview", "outcome"],
    "Import": ["preview"],
    "Job": ["error"],
    "Report": ["subject", "rival"],
    "Study": ["tool"],
}


def with_ids(stored: Any, ids: dict[str, str]) -> Any:
    """Return the JSON value with every message in it converted, however deep it lies."""
    if isinstance(stored, list):
        return [with_ids(each, ids) for each in stored]
    if not isinstance(stored, dict):
        return stored
    if stored.keys() != {"template", "values"} or not isinstance(stored["values"], dict):
        return {name: with_ids(value, ids) for name, value in stored.items()}
    if stored["template"] not in ids:  # No release wrote it. It is shown as it stands.
        return {"id": "title.own_name", "values": {"name": stored["template"]}}
    return {"id": ids[stored["template"]], "values": with_ids(stored["values"], ids)}


def store_ids(apps: Any, schema_editor: Any) -> None:
    ids = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))
    for model_name, fields in FIELDS_WITH_MESSAGES.items():
        records = apps.get_model("classifier", model_name)._base_manager
        for field in fields:
            for pk, stored in list(records.filter(**{f"{field}__isnull": False}).values_list("pk", field)):
                if (converted := with_ids(stored, ids)) != stored:
                    records.filter(pk=pk).update(**{field: converted})


class Migration(migrations.Migration):
    dependencies = [("classifier", "0011_sound_accuracies")]

    operations = [migrations.RunPython(store_ids, migrations.RunPython.noop)]
