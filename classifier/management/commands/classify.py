import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import msgspec
from django.conf import settings
from django.core.management.base import CommandError

from classifier.engine.model import Model, Verdict
from classifier.errors import Message
from classifier.formats import read_lines
from classifier.management.base import WenbaiCommand, add_model_argument, load_model


class Command(WenbaiCommand):
    help = "Read one text a line, and write one JSON verdict a line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="standard input if left out")
        add_model_argument(parser)
        parser.add_argument("--encoding", help="such as gb18030; worked out from the input unless given")

    def handle(self, *args: Any, file: str, encoding: str | None, **options: Any) -> None:
        model = load_model(options["model"])
        encoder = msgspec.json.Encoder()
        refused = 0
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as stream:
            for lines in read_lines(stream, encoding=encoding, limits=settings.LIMITS):
                verdicts, errors = _classify(model, lines)
                refused += errors
                sys.stdout.buffer.write(encoder.encode_lines(verdicts))
                sys.stdout.buffer.flush()
        if refused:
            raise CommandError(
                f'Lines that could not be classified: {refused}. Their verdicts have an "error".'
            )


def _classify(model: Model, lines: list[str | Message]) -> tuple[list[Verdict], int]:
    verdicts = model.classify([line if isinstance(line, str) else "" for line in lines])
    refused = [place for place, line in enumerate(lines) if isinstance(line, Message)]
    for place in refused:
        verdicts[place].reason, verdicts[place].error = "error", str(lines[place])
    return verdicts, len(refused)
