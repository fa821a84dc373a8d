from argparse import ArgumentParser
from typing import Any

from django.core.management.commands import migrate
from django.db import connection

from classifier.management.data_folder import back_up_before, open_data_folder
from classifier.services.db import schema
from nbsite.celery import prepare_embedded_broker


class Command(migrate.Command):
    help = "Prepare the data folder, and bring the database up to date. SQLite is backed up first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)  # type: ignore[arg-type]
        parser.add_argument("--no-backup", dest="backup", action="store_false")

    def execute(self, *args: Any, backup: bool, **options: Any) -> None:
        open_data_folder()
        only_looks = options["plan"] or options["check_unapplied"]
        if schema.is_behind() and backup and not only_looks and connection.vendor == "sqlite":
            back_up_before("upgrade")
        super().execute(*args, **options)
        prepare_embedded_broker()
