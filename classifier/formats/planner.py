"""What the names of the files say: where labels come from, and whether a plain file is one document."""

import re
import unicodedata
from collections import Counter

from classifier.errors import InputError, gettext_noop
from classifier.formats.files.sources import Source
from classifier.formats.options import NO_COLUMN, ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.registry import DATA_SUFFIXES, PROSE_SUFFIXES

SPLIT_NAMES = {
    "train",
    "test",
    "dev",
    "val",
    "valid",
    "validation",
    "训练",
    "测试",
    "训练集",
    "测试集",
    "验证集",
}


MAX_CLASS_FILES = 50


class Planner:
    def __init__(self, sources: list[Source], options: ReadOptions) -> None:
        self.options = options
        plain = [
            source for source in sources if options.plain != "auto" or source.suffix not in DATA_SUFFIXES
        ]
        # Pictures and the like beside the texts say nothing about how the texts are arranged.
        plain = [source for source in plain if source.suffix in PROSE_SUFFIXES] or plain
        self.label_from, self.are_documents = _arrangement(plain)
        # A file beside the class folders belongs to no class.
        folders = {source.path.parent for source in plain}
        self.outer_folders = {outer for folder in folders for outer in folder.parents}

    def plan(self, source: Source) -> Plan:
        options = self.options
        label = (options.label or "").strip()
        label_from = "user" if label else options.label_from
        if label_from == "auto" and options.label_column == NO_COLUMN and source.suffix in DATA_SUFFIXES:
            label_from = "none"
        names = {"user": label, "folder": _folder(source), "file": _clean(source.path.stem)}
        if label_from == "folder" and not names["folder"]:
            raise InputError(
                gettext_noop("%(file)s is not in a folder, so no folder can give its label."),
                file=source.name,
            )
        plain_from = self.label_from
        if plain_from == "folder" and source.path.parent in self.outer_folders:
            plain_from = "none"
        is_document = self.are_documents if options.plain == "auto" else options.plain == "document"
        return Plan(
            options, label_from, names.get(label_from, ""), plain_from, names.get(plain_from, ""), is_document
        )


def _arrangement(files: list[Source]) -> tuple[str, bool]:
    """Where the labels of these plain files come from, and whether each is one document."""
    if len(files) < 2:
        return "none", False
    folders = Counter(_folder(file) for file in files)
    classes = {folder for folder in folders if folder.lower() not in SPLIT_NAMES}
    if len(classes) > 1:
        return "folder", max(folders.values()) > 1
    stems = {file.path.stem.lower() for file in files}
    are_numbered = len(stems) > 1 and len({re.sub(r"[\d\W_]", "", stem) for stem in stems}) == 1
    if are_numbered or len(stems) > MAX_CLASS_FILES:
        return ("folder" if any(classes) else "none"), True
    return ("none" if stems <= SPLIT_NAMES else "file"), False


def _folder(source: Source) -> str:
    return _clean(re.sub(r"(?i)\.zip$", "", source.path.parent.name))


def _clean(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()  # macOS stores accents apart from their letters
