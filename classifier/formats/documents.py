"""A file taken whole, as one document."""

from collections.abc import Callable

from classifier.common.limits import DEFAULT_LIMITS, Limits
from classifier.common.messages import FileMessage, Message
from classifier.formats.base import InputFile
from classifier.formats.files.budget import UnpackBudget
from classifier.formats.files.compression import decompressed
from classifier.formats.files.sources import Source
from classifier.formats.files.text_file import TextFile
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.problems import explaining_failures
from classifier.formats.registry import format_of

OnNotice = Callable[[Message], object]


def read_text(
    source: Source,
    *,
    encoding: str | None = None,
    mark_bad_bytes: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    on_notice: OnNotice = lambda notice: None,
) -> str:
    """Return the file's text with its line ends untouched, so that offsets into it hold for the file."""
    options = ReadOptions(encoding=encoding, plain="document", mark_bad_bytes=mark_bad_bytes)
    with explaining_failures(source.name):
        file = lone_file(source, Plan(options, is_document=True), limits)
        text = format_of(file).text(file).whole()
    pass_on_notices(file, on_notice)
    return text


def open_text(source: Source, encoding: str | None, limits: Limits) -> TextFile:
    file = lone_file(source, Plan(ReadOptions(encoding=encoding, plain="lines")), limits)
    return format_of(file).text(file)


def lone_file(source: Source, plan: Plan, limits: Limits) -> InputFile:
    """Return a file that is read by itself, decompressed if it needs to be."""
    return InputFile(decompressed(source, UnpackBudget(source.name, limits)), plan, limits)


def pass_on_notices(file: InputFile, on_notice: OnNotice) -> None:
    for notice in file.notices.values():
        on_notice(Message(FileMessage.ABOUT_FILE, file=file.name, notice=notice))
