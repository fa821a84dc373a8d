"""From files of any format to records."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack

from classifier.errors import InputError, Message, gettext_noop
from classifier.formats import problems
from classifier.formats.base import InputFile
from classifier.formats.consistency import with_consistency_notices
from classifier.formats.events import Event, Skipped
from classifier.formats.files import archives
from classifier.formats.files.sources import Source, is_system_file
from classifier.formats.options import ReadOptions
from classifier.formats.planner import Planner
from classifier.formats.registry import format_of
from classifier.limits import DEFAULT_LIMITS, Limits

AUTOMATIC = ReadOptions()
DESCRIPTION = re.compile(r"(?i)(.*/)?(readme|licen[cs]e|说明|說明)(\.\w+)?")
DESCRIBES_DATA = Message(gettext_noop("The file seems to describe the data. To read it, give it alone."))


def read(
    sources: Iterable[Source], options: ReadOptions = AUTOMATIC, limits: Limits = DEFAULT_LIMITS
) -> Iterator[Event]:
    """Each file's Layout, then its records, skipped rows and notices. Raises InputError."""
    return with_consistency_notices(_read_all(sources, options, limits), limits.classes)


def _read_all(sources: Iterable[Source], options: ReadOptions, limits: Limits) -> Iterator[Event]:
    with ExitStack() as open_archives:
        files = unpack(list(sources), limits, open_archives)
        descriptions = {file.name for file in files if len(files) > 1 and DESCRIPTION.fullmatch(file.name)}
        planner = Planner([file for file in files if file.name not in descriptions], options)
        unread = len(descriptions)
        for file in files:
            if file.name in descriptions:
                yield Skipped(file.name, 0, DESCRIBES_DATA)
                continue
            try:
                with problems.explaining_failures(file.name):
                    opened = InputFile(file, planner.plan(file), limits)
                    yield from format_of(opened).records(opened)
            except problems.NothingToReadError as error:
                unread += 1
                if unread == len(files):
                    raise
                yield Skipped(file.name, 0, error.message)


def unpack(sources: list[Source], limits: Limits, stack: ExitStack) -> list[Source]:
    files = []
    # A browser sends a folder's litter along with it.
    for source in [source for source in sources if not is_system_file(source.path.name)] or sources:
        with problems.explaining_failures(source.name):
            files += archives.unpack(source, limits, stack)
    if not files:
        raise InputError(gettext_noop("There is no file to read."))
    return files
