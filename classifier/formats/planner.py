"""What the names of the files say: where labels come from, and whether a plain file is one document."""

import re
import unicodedata
from collections import Counter
from itertools import takewhile

from classifier.common.errors import InputError
from classifier.common.messages import FileMessage
from classifier.formats.files.sources import ARCHIVE_NAME, Source
from classifier.formats.options import NO_COLUMN, ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.registry import DATA_SUFFIXES, MARKUP_SUFFIXES, PROSE_SUFFIXES
from classifier.formats.tables.column_names import SPLIT_NAMES, is_register_name

MAX_CLASS_FILES = 50


class Planner:
    def __init__(self, sources: list[Source], options: ReadOptions) -> None:
        self.options, self._is_many = options, len(sources) > 1
        plain = [
            source for source in sources if options.plain != "auto" or source.suffix not in DATA_SUFFIXES
        ]
        # Pictures and the like beside the texts say nothing about how the texts are arranged.
        plain = [source for source in plain if source.suffix in PROSE_SUFFIXES] or plain
        self._class_depth = _class_depth(plain)
        self.label_from, self.are_documents = self._arrangement(plain)

    def plan(self, source: Source) -> Plan:
        options = self.options
        label = (options.label or "").strip()
        label_from = "user" if label else options.label_from
        if label_from == "auto" and options.label_column == NO_COLUMN and source.suffix in DATA_SUFFIXES:
            label_from = "none"
        names = {"user": label, "folder": _clean(source.path.parent.name), "file": _clean(source.path.stem)}
        if label_from == "folder" and not names["folder"]:
            raise InputError(FileMessage.NOT_IN_A_FOLDER, file=source.name)
        guesses = {"folder": self._class_folder(source), "file": names["file"]}
        guess = guesses.get(self.label_from, "")
        guess = "" if guess.lower() in SPLIT_NAMES else guess
        return Plan(
            options,
            label_from,
            names.get(label_from, ""),
            self.label_from if guess else "none",
            guess,
            is_document=self.are_documents if options.plain == "auto" else options.plain == "document",
            is_one_of_many=self._is_many,
        )

    def _class_folder(self, source: Source) -> str:
        """A file beside the class folders has none, and one in a subfolder has its class's."""
        return "".join(_folders(source)[self._class_depth :][:1])

    def _arrangement(self, files: list[Source]) -> tuple[str, bool]:
        """Where the labels of these plain files come from, and whether each is one document."""
        if len(files) < 2:
            return "none", False
        classes = Counter(filter(None, map(self._class_folder, files)))
        if len(classes) > 1:
            return "folder", max(classes.values()) > 1
        stems = {file.path.stem.lower() for file in files}
        are_numbered = len(stems) > 1 and len({re.sub(r"[\d\W_]", "", stem) for stem in stems}) == 1
        # Nobody keeps a class's lines in a docx or an EPUB file, unless it is named for the class.
        are_works = any(file.suffix in MARKUP_SUFFIXES for file in files) and not all(
            map(is_register_name, stems)
        )
        if are_numbered or are_works or len(stems) > MAX_CLASS_FILES:
            return "folder", True
        return "file", False


def _class_depth(files: list[Source]) -> int:
    """The class folders are the outermost that hold files and differ. If none do, it is the shared one."""
    paths = {_folders(file) for file in files}
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*paths, strict=False))))
    for depth in sorted({len(path) - 1 for path in paths if len(path) > shared}):
        if len({path[depth] for path in paths if len(path) > depth}) > 1:
            return depth
    return max(min(map(len, paths), default=0) - 1, 0)


def _folders(source: Source) -> tuple[str, ...]:
    return tuple(name for name in map(_clean, source.path.parent.parts) if name.lower() not in SPLIT_NAMES)


def _clean(name: str) -> str:
    # macOS stores accents apart from their letters.
    return unicodedata.normalize("NFC", ARCHIVE_NAME.sub("", name)).strip()
