import re
import zipfile
from io import BytesIO

import xlsxwriter

from classifier.common.limits import DEFAULT_LIMITS
from classifier.formats import Layout, Notice, ReadOptions, Record, Skipped, Source, read
from classifier.formats.documents import lone_file
from classifier.formats.plan import Plan
from classifier.formats.registry import format_of

ROWS = [
    ("文言", "山高而水长，行者忘其远。"),
    ("白话", "今天下午我们一起去图书馆看书吧。"),
    ("文言", "客有问余者，余笑而不答。"),
    ("白话", "这家店的面条很好吃，就是排队太久了。"),
]


def source(name, content):
    data = content.encode() if isinstance(content, str) else content
    return Source(name, lambda: BytesIO(data))


def lines(template, rows=ROWS):
    return "".join(template.format(label=label, text=text) + "\n" for label, text in rows)


def zipped(files):
    out = BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def counts(reading):
    """Return each counting notice's first word, with its count."""
    found = (re.match(r"(\w+).*: (\d+)\.", notice) for notice in reading.notices)
    return {match[1]: int(match[2]) for match in found if match}


def outlined(name, content):
    """Return a document's lines, with a # before a heading for each level."""
    file = lone_file(source(name, content), Plan(ReadOptions(plain="chapters")), DEFAULT_LIMITS)
    text, outline = format_of(file).outlined(file)
    return ["#" * outline.get(place, 0) + line for place, line in enumerate(text.split("\n"))]


def xlsx(**sheets):
    out = BytesIO()
    with xlsxwriter.Workbook(out) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return out.getvalue()


class Reading:
    """Everything that reading some sources yields, by kind."""

    def __init__(self, sources, limits=DEFAULT_LIMITS, **options):
        events = list(read(sources, ReadOptions(**options), limits))
        self.records = [event for event in events if isinstance(event, Record)]
        self.rows = [(record.label, record.text) for record in self.records]
        self.layouts = [event for event in events if isinstance(event, Layout)]
        self.skipped = [(event.line, str(event.reason)) for event in events if isinstance(event, Skipped)]
        self.notices = [str(event.message) for event in events if isinstance(event, Notice)]


def read_file(name, content, **options):
    return Reading([source(name, content)], **options)


def read_files(files, **options):
    return Reading([source(name, content) for name, content in files.items()], **options)
