"""Seed words as people type them, such as `口味：好吃、难吃 咸`. What is written here reads back the same."""

import re
from collections.abc import Iterable, Iterator

from classifier.common.errors import InputError
from classifier.common.messages import SeedWordMessage
from classifier.formats.tables.column_names import fold

SeedWord = tuple[str, str]  # a label, and one of its words

COLONS = ":："
QUOTED_LENGTH = 40  # of a user's text in a message
# Han characters, kana and their punctuation, which are written without spaces.
_UNSPACED = "\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_MARKS = ",，、;；|｜\t\r\n"
_MARK = re.compile(f"[{_MARKS}]")
# Matches text in quotation marks that is a whole entry. Straight marks inside it are doubled.
_QUOTED = re.compile(rf"""(?<![^\s{_MARKS}\[])("(?:[^"]|"")*+"|“[^“”]*+”)(?![^\s{_MARKS}\]])""")
# Matches a space that cannot be inside a phrase, because Chinese stands on one side of it.
CHINESE_SPACE = re.compile(rf"(?<=[{_UNSPACED}]) | (?=[{_UNSPACED}])")
_CHINESE_SLASH = re.compile(rf"(?<=[{_UNSPACED}])[/／]|[/／](?=[{_UNSPACED}])")
# Matches a line that opens with a label and then a colon or a tab.
_LABELLED_LINE = re.compile(
    r"""\s*+(?P<label>"(?:[^"]|"")*+"|[^:：\t]++) *+[:：\t](?P<words>.*)""", re.DOTALL
)
# Matches the bullet or number of an item in a list, such as "- " or "1. ".
_BULLET = re.compile(r"^\s*([-*•·] |\d{1,3}(\. |、|[.．](?=[^\x00-\x7f])))")
# Matches a label in Markdown's bold type.
_BOLD_OPENING = re.compile(r"^\*\*([^*]+)\*\*")
_PLAIN_HEADERS = {
    ("label", "word"),
    ("label", "words"),
    ("标签", "词"),
    ("标签", "种子词"),
    ("类别", "关键词"),
}


def tidy(text: str) -> str:
    """Return the text trimmed, with one plain space for each run of white space."""
    return " ".join(text.replace("\ufeff", "").replace("\u200b", "").split())


def unquoted(text: str) -> str:
    if not _QUOTED.fullmatch(text):
        return text
    return tidy(text[1:-1].replace('""', '"'))


def words_of(text: str) -> list[str]:
    """Return the words in a cell or a box. Spaces part Chinese words, but not those of an English phrase."""
    words = []
    # The pattern has a group, so every second part is a quoted one.
    for place, part in enumerate(_QUOTED.split(text)):
        words += [unquoted(part)] if place % 2 else _bare_words(part)
    return list(filter(None, words))


def _bare_words(text: str) -> list[str]:
    parts = [tidy(part) for part in _MARK.split(text.rstrip().removesuffix("。"))]
    if len(parts) == 1 and CHINESE_SPACE.search(parts[0]):
        parts = parts[0].split()  # Nothing but spaces parts these words, as in `手机 iPhone iPad`.
    spaced = (word for part in parts for word in CHINESE_SPACE.split(part))
    return [word.strip() for part in spaced for word in _CHINESE_SLASH.split(part)]


def unclear_phrase(texts: Iterable[str]) -> str | None:
    """Return a text such as `tasty bland`, if no other text shows that spaces do not part its words."""
    trimmed = [text.strip() for text in texts]
    if any(_MARK.search(text) or _QUOTED.search(text) for text in trimmed):
        return None
    return next((text for text in trimmed if " " in text and len(words_of(text)) == 1), None)


def require_clear_phrases(texts: Iterable[str]) -> None:
    if phrase := unclear_phrase(texts):
        raise InputError(SeedWordMessage.PHRASE_OR_WORDS, text=phrase[:QUOTED_LENGTH])


def label_of(line: str) -> str:
    """Return the label and the colon that a line opens with, or "" if it has none."""
    found = _LABELLED_LINE.fullmatch(line)
    opening = line[: found.start("words")] if found else ""
    return opening if opening.endswith(tuple(COLONS)) else ""


def without_label(line: int, text: str) -> InputError:
    return InputError(SeedWordMessage.LINE_WITHOUT_LABEL, line=line, text=tidy(text)[:QUOTED_LENGTH])


def seed_words_in_lines(lines: Iterable[tuple[int, str]]) -> list[SeedWord]:
    """Return the seed words in numbered lines. A label alone on its line heads the lines below it."""
    entries = list(_labelled_texts(lines))
    if entries and tuple(map(fold, entries[0])) in _PLAIN_HEADERS:
        del entries[0]
    has_line_for_each_word = len(dict(entries)) < len(entries)
    if not has_line_for_each_word:
        require_clear_phrases(text for _, text in entries)
    return [(label, word) for label, text in entries for word in words_of(text)]


def _labelled_texts(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[str, str]]:
    heading = ""
    for number, typed in lines:
        line = _BOLD_OPENING.sub(r"\1", _BULLET.sub("", typed).strip())
        if not line:
            continue
        found = _LABELLED_LINE.fullmatch(line)
        if found and (label := unquoted(tidy(found["label"]))):
            words = found["words"].strip()
            heading = "" if words else label
            if words:
                yield label, words[1:-1] if words[0] + words[-1] == "[]" else words
        elif heading:
            yield heading, line
        else:
            raise without_label(number, line)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def as_cell(word: str) -> str:
    """Return the word, in quotation marks if it would otherwise be read as something else."""
    is_plain = words_of(word) == [word] and set(word).isdisjoint('"“”[]')
    return word if is_plain else _quoted(word)


def as_box(words: list[str]) -> str:
    """Return one class's words as a person would type them."""
    if len(words) == 1 and " " in words[0]:
        return _quoted(words[0])
    separator = ", " if "".join(words).isascii() else "、"
    return separator.join(map(as_cell, words))


def words_by_label(seed_words: Iterable[SeedWord]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for label, word in seed_words:
        grouped.setdefault(label, []).append(word)
    return grouped


def as_lines(seed_words: Iterable[SeedWord]) -> str:
    """Return a line for each label, with its words."""
    lines = []
    for label, words in words_by_label(seed_words).items():
        is_plain = set(label).isdisjoint(f'{COLONS}"“*') and not _BULLET.match(label)
        box = as_box(words)
        if (fold(label), fold(box)) in _PLAIN_HEADERS:
            box = _quoted(box)
        colon = ": " if label.isascii() else "："
        lines.append(f"{label if is_plain else _quoted(label)}{colon}{box}")
    return "\n".join(lines)
