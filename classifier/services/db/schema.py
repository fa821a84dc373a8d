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
    """Raise InputError if any of the migrations comes from a later release."""
    if not set(migrations) <= set(MigrationLoader(None).graph.nodes):
        raise InputError(SiteMessage.LATER_RELEASE)


def is_behind() -> bool:
    """Return whether the database lacks any of this release's migrations."""
    require_known((app, name) for app, name in applied() if app == "classifier")
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def tables(migrations: list[Migration]) -> list[type[models.Model]]:
    """Return the Django models as they stand after these migrations."""
    state = MigrationLoader(None).project_state(migrations)
    return list(state.apps.get_models(include_auto_created=True))


def migrate_to(migrations: Iterable[Migration]) -> None:
    """Migrate each app, forwards or backwards, to the last of its migrations among these."""
    last_by_app = dict(sorted(migrations))
    for app, name in last_by_app.items():
        MigrationExecutor(connection).migrate([(app, name)])
