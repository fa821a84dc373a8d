"""From files of any format to records."""

import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack
from functools import partial

from classifier.common.errors import InputError
from classifier.common.limits import DEFAULT_LIMITS, Limits
from classifier.common.messages import FileMessage, Message
from classifier.formats import problems
from classifier.formats.base import InputFile
from classifier.formats.consistency import with_consistency_notices
from classifier.formats.events import Event, Notice, Skipped
from classifier.formats.files import archives
from classifier.formats.files.sources import Source, is_system_file
from classifier.formats.multi_label.many_labels import with_label_sets
from classifier.formats.multi_label.one_label import with_one_label
from classifier.formats.options import ReadOptions
from classifier.formats.planner import Planner
from classifier.formats.registry import format_of
from classifier.formats.tables.label_sets.question import SeveralLabelsError

# It is given a file's name, its error, and whether no other file can be read.
OnError = Callable[[str, InputError, bool], None]
AUTOMATIC = ReadOptions()
# Matches the path of a file that describes a data set and holds none of its texts, such as README.md,
# data/classes.txt or 停用词.txt.
DESCRIPTION = re.compile(
    r"(?i)(.*/)?((readme|licen[cs]e|说明|說明)(\.\w+)?|"
    r"(class(es)?|labels?|categories|(class|label)_?(names|list|map)|label2id|id2label|vocab|stop_?words|"
    r"dataset_(infos?|dict)|changelog|citation|[类類][别別]|[标標][签籤]|停用[词詞]|([数數][据據]|[语語]料)?([来來]源|[说說]明))"
    r"(\.(txt|md|json|names))?)"
)
DESCRIBES_DATA = Message(FileMessage.DESCRIBES_DATA)


def read(
    sources: Iterable[Source],
    options: ReadOptions = AUTOMATIC,
    limits: Limits = DEFAULT_LIMITS,
    *,
    classes: Collection[str] | None = None,
) -> Iterator[Event]:
    """Yield each file's Layout, then its records, skipped rows and notices. Bad input raises InputError.

    If the options do not say whether a row may have several labels, and the files seem to give it several,
    that error is a SeveralLabelsError. Rows for a single-label corpus or model may have any of its `classes`.
    """
    if options.multi_label:
        events = with_label_sets(partial(_read_all, list(sources), options, limits), options)
    else:
        asks = options.multi_label is None
        unchecked = _read_all(sources, options, limits)
        events = with_one_label(unchecked, limits.classes, asks=asks, classes=classes)
    return with_consistency_notices(events, limits.classes)


def _read_all(sources: Iterable[Source], options: ReadOptions, limits: Limits) -> Iterator[Event]:
    with ExitStack() as open_archives:
        unopened: list[Skipped] = []
        files = unpack(list(sources), limits, open_archives, skipping(options, unopened.append))
        yield from unopened
        descriptions = descriptions_among(files)
        planner = Planner([file for file in files if file.name not in descriptions], options)
        unread_count = len(descriptions)
        for file in files:
            if file.name in descriptions:
                yield Skipped(file.name, 0, DESCRIBES_DATA)
                continue
            try:
                if options.skip_unreadable:  # A file gives all its rows or none.
                    deque(_read_one(file, planner, limits), maxlen=0)
                yield from _read_one(file, planner, limits)
            except SeveralLabelsError:
                raise
            except InputError as error:
                unread_count += 1
                yield skipped_file(file.name, error, options, is_alone=unread_count == len(files))


def descriptions_among(files: list[Source]) -> set[str]:
    """Return the names of the files that only describe the others. With no others, they are to be read."""
    names = {file.name for file in files if DESCRIPTION.fullmatch(file.name)}
    return set() if len(names) == len(files) else names


def _read_one(source: Source, planner: Planner, limits: Limits) -> Iterator[Event]:
    with problems.explaining_failures(source.name):
        file = InputFile(source, planner.plan(source), limits)
        yield from format_of(file).records(file)
    yield from (Notice(file.name, notice) for notice in file.notices.values())


def skipped_file(name: str, error: InputError, options: ReadOptions, *, is_alone: bool) -> Skipped:
    """Return the event for a file that failed, or raise if the reading cannot go on without it."""
    if is_alone:
        raise error
    if not (options.skip_unreadable or isinstance(error, problems.NothingToReadError)):
        raise InputError(FileMessage.CAN_BE_SKIPPED, problem=error.message) from error
    return Skipped(name, 0, error.message)


def skipping(options: ReadOptions, on_skipped: Callable[[Skipped], None]) -> OnError:
    """Return the usual handler of errors, which skips a file if the options allow that, or else raises."""
    return lambda name, error, is_alone: on_skipped(skipped_file(name, error, options, is_alone=is_alone))


def unpack(sources: list[Source], limits: Limits, stack: ExitStack, on_error: OnError) -> list[Source]:
    """Return the files, with archives opened on `stack`. `on_error` is told of any that will not open."""
    if not sources:
        raise InputError(FileMessage.NONE_GIVEN)
    error_count = 0
    files = []
    # A browser sends a folder's litter along with it.
    sources = [source for source in sources if not is_system_file(source.path.name)] or sources
    for source in sources:
        try:
            with problems.explaining_failures(source.name):
                files += archives.unpack(source, limits, stack)
        except InputError as error:
            error_count += 1
            on_error(source.name, error, error_count == len(sources))
    return files
