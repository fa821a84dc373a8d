"""A file in storage lives as long as the object that holds it."""

from functools import partial
from typing import Any
from uuid import uuid4

from django.db import models, transaction


def random_name(instance: models.Model, filename: str) -> str:
    """Return a new name for a file in storage. The name that it was uploaded under plays no part."""
    return f"{instance._meta.model_name}/{uuid4().hex}"


def delete_files(instance: models.Model, **signal: Any) -> None:
    """Delete a deleted object's files once the transaction commits. This receives `post_delete`."""
    for field in instance._meta.fields:
        if isinstance(field, models.FileField):
            transaction.on_commit(partial(getattr(instance, field.name).delete, save=False))
