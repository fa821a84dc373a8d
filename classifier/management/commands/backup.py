from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from classifier.common.whole_files import whole_file
from classifier.management.base import WenbaiCommand
from classifier.management.writing import check_destination
from classifier.services.db import backups, schema


class Command(WenbaiCommand):
    help = "Write the whole installation to one file. The site may go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH", help="the zip file to write")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        check_destination(path, [Path(settings.DATABASES["default"]["NAME"])])
        if not schema.applied():
            raise CommandError("The database is empty. Check NBSITE_DATA_DIR and DATABASE_URL.")
        with whole_file(path, private=True) as file:
            rows = backups.write_backup(file)
        self.stderr.write(f"Wrote {rows:,} records to {path}.")
