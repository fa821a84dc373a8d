"""A file in storage lives as long as the object that holds it."""

from functools import partial
from typing import Any
from uuid import uuid4

from django.db import models, transaction


def random_name(instance: models.Model, filename: str) -> str:
    return f"{instance._meta.model_name}/{uuid4().hex}"


def delete_file(instance: Any, **signal: Any) -> None:
    transaction.on_commit(partial(instance.file.delete, save=False))
