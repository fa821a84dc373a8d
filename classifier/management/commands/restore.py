from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from classifier.management.base import WenbaiCommand
from classifier.management.data_folder import back_up_before, open_data_folder
from classifier.services.db import backups


class Command(WenbaiCommand):
    help = "Fill the database from a backup. Stop the site first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH", help="a file that backup wrote")
        parser.add_argument("--overwrite", action="store_true", help="replace all that the database holds")

    def handle(self, *args: Any, path: Path, overwrite: bool, **options: Any) -> None:
        open_data_folder()
        if backups.has_data() and not overwrite:
            raise CommandError("This installation already holds data. To replace all of it, add --overwrite.")
        records = backups.restore_backup(path, keep_a_copy=lambda: back_up_before("restore"))
        self.stderr.write(f"Restored {records:,} records from {path}.")
