"""What the names of the files say: where labels come from, and whether a plain file is one document."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from classifier.common.errors import InputError
from classifier.common.messages import FileMessage
from classifier.formats.files.sources import ARCHIVE_NAME, Source
from classifier.formats.options import NO_COLUMN, ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.registry import DATA_SUFFIXES, MARKUP_SUFFIXES, PROSE_SUFFIXES
from classifier.formats.tables.column_names import SPLIT_NAMES, is_register_name

MAX_CLASS_FILES = 50
# Matches what the names in a numbered series differ by, such as the _01 of page_01.
_NUMBERING = re.compile(r"[\d\W_]")


class _Arrangement(NamedTuple):
    """Says what a set of plain files looks like as a whole."""

    label_from: str
    are_documents: bool  # or else each line is a text


class Planner:
    """Makes each file's plan, from the options and the names of all the files."""

    def __init__(self, sources: list[Source], options: ReadOptions) -> None:
        self.options = options
        self._is_many = len(sources) > 1
        plain = [
            source for source in sources if options.plain != "auto" or source.suffix not in DATA_SUFFIXES
        ]
        # Pictures and the like beside the texts say nothing about how the texts are arranged.
        plain = [source for source in plain if source.suffix in PROSE_SUFFIXES] or plain
        self._class_depth = _class_depth(plain)
        self._arrangement = self._find_arrangement(plain)

    def plan(self, source: Source) -> Plan:
        options = self.options
        label = (options.label or "").strip()
        label_from = "user" if label else options.label_from
        if label_from == "auto" and options.label_column == NO_COLUMN and source.suffix in DATA_SUFFIXES:
            label_from = "none"
        labels = {"user": label, "folder": _clean(source.path.parent.name), "file": _clean(source.path.stem)}
        if label_from == "folder" and not labels["folder"]:
            raise InputError(FileMessage.NOT_IN_A_FOLDER, file=source.name)
        guess = self._guessed_label(source)
        is_document = (
            self._arrangement.are_documents if options.plain == "auto" else options.plain == "document"
        )
        return Plan(
            options,
            label_from=label_from,
            label=labels.get(label_from, ""),
            plain_label_from=self._arrangement.label_from if guess else "none",
            plain_label=guess,
            is_document=is_document,
            is_one_of_many=self._is_many,
        )

    def _guessed_label(self, source: Source) -> str:
        """Return the label that the arrangement gives a plain file. A name such as "train" is no label."""
        if self._arrangement.label_from == "folder":
            name = self._class_folder(source)
        elif self._arrangement.label_from == "file":
            name = _clean(source.path.stem)
        else:
            return ""
        return "" if name.lower() in SPLIT_NAMES else name

    def _class_folder(self, source: Source) -> str:
        """Return the class folder that the file is under, or "" if it lies beside the class folders."""
        folders = _folders(source)
        return folders[self._class_depth] if self._class_depth < len(folders) else ""

    def _find_arrangement(self, files: list[Source]) -> _Arrangement:
        if len(files) < 2:
            return _Arrangement("none", are_documents=False)
        class_sizes = Counter(filter(None, map(self._class_folder, files)))
        if len(class_sizes) > 1:
            return _Arrangement("folder", are_documents=max(class_sizes.values()) > 1)
        stems = {file.path.stem.lower() for file in files}
        are_numbered = len(stems) > 1 and len({_NUMBERING.sub("", stem) for stem in stems}) == 1
        # Nobody keeps a class's lines in a docx or an EPUB file, unless it is named for the class.
        has_markup = any(file.suffix in MARKUP_SUFFIXES for file in files)
        are_works = has_markup and not all(map(is_register_name, stems))
        if are_numbered or are_works or len(stems) > MAX_CLASS_FILES:
            return _Arrangement("folder", are_documents=True)
        return _Arrangement("file", are_documents=False)


def _class_depth(files: list[Source]) -> int:
    """Return the depth of the outermost folders that hold files and differ, or else of the shared one."""
    paths = {_folders(file) for file in files}
    shared = 0  # how many outer folders all the paths have in common
    for names in zip(*paths, strict=False):
        if len(set(names)) > 1:
            break
        shared += 1
    for depth in sorted({len(path) - 1 for path in paths if len(path) > shared}):
        if len({path[depth] for path in paths if len(path) > depth}) > 1:
            return depth
    return max(min(map(len, paths), default=0) - 1, 0)


def _folders(source: Source) -> tuple[str, ...]:
    """Return the folders above a file, without those that are named for a split, such as "train"."""
    return tuple(name for name in map(_clean, source.path.parent.parts) if name.lower() not in SPLIT_NAMES)


def _clean(name: str) -> str:
    # macOS stores accents apart from their letters.
    return unicodedata.normalize("NFC", ARCHIVE_NAME.sub("", name)).strip()
