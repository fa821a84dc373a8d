import os
from argparse import ArgumentParser
from typing import Any

from classifier.management.base import WenbaiCommand
from classifier.management.data_folder import keep_scratch_in_data_folder, require_current_database
from classifier.management.web_server import WebServer, add_address_arguments


class Command(WenbaiCommand):
    help = "Run the web server alone. Jobs also need a `worker`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        keep_scratch_in_data_folder()
        require_current_database()
        if os.environ.get("DATABASE_URL") and not os.environ.get("NBSITE_SECRET_KEY"):
            self.stderr.write(
                "Set NBSITE_SECRET_KEY, or a sign-in holds only on servers with this data folder."
            )
        WebServer(host, port).run(self)
