"""Which migrations the database has, and its tables as they stand after any set of them."""

from collections.abc import Iterable

from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from classifier.common.errors import InputError
from classifier.common.messages import SiteMessage

Migration = tuple[str, str]  # app, name


def applied() -> list[Migration]:
    return sorted(MigrationLoader(connection).applied_migrations)


def require_known(migrations: Iterable[Migration]) -> None:
    if not set(migrations) <= set(MigrationLoader(None).graph.nodes):
        raise InputError(SiteMessage.LATER_RELEASE)


def is_behind() -> bool:
    require_known(each for each in applied() if each[0] == "classifier")
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def tables(migrations: list[Migration]) -> list[type[models.Model]]:
    return list(MigrationLoader(None).project_state(migrations).apps.get_models(include_auto_created=True))


def migrate_to(migrations: Iterable[Migration]) -> None:
    """Forwards or backwards."""
    for target in {app: (app, name) for app, name in sorted(migrations)}.values():
        MigrationExecutor(connection).migrate([target])
