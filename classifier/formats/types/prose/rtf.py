"""Rich Text Format, which WordPad saves and many sites name .doc.

striprtf supplies RTF's vocabulary. Its own `rtf_to_text` is not used, because it drops text boxes and
characters under pinyin, reads deleted text, and fails on a GBK or Big5 character whose second byte is ASCII.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from striprtf.striprtf import charset_map, destinations, specialchars

from classifier.common.messages import DocumentMessage
from classifier.formats import problems
from classifier.formats.base import InputFile
from classifier.formats.files.decoding import EVERYDAY_GBK, UNDECODABLE, decoder
from classifier.formats.types.prose.omissions import MISSING_CHARACTER, Omissions
from classifier.formats.types.prose.plain import DocumentFormat, HeadingEnd
from classifier.formats.types.prose.word_fields import base_text
from classifier.formats.types.prose.word_styles import is_title_label, outline_level

# Matches a file's opening, {\rtf, after any byte-order mark and white space.
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf")
# Matches one token: a control word such as \fs24, a byte such as \'d3, a symbol such as \~, a brace, or text.
_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})"
    rb"|\\(?P<symbol>[^\\{}])|(?P<brace>[{}])|\\?(?P<text>(?<=\\)[\\{}]|[^\\{}\r\n]+)"
)
# Matches a heading's style, such as {\s2\b Heading 2;}, and captures its number and its level.
_HEADING_STYLE = re.compile(rb"(?i)\{\s?\\s(\d{1,4})\\[^{};]{0,2000}heading (\d);")
_PARAGRAPH_ENDS = {"par", "cell", "nestcell", "sect", "\n", "\r"}
_CHARACTERS = {**specialchars, "row": "", "page": "\n", "-": ""}
_COUNTED = {
    "footnote": DocumentMessage.NOTES_LEFT_OUT,
    "annotation": DocumentMessage.NOTES_LEFT_OUT,
    "pict": DocumentMessage.PICTURES_LEFT_OUT,
    "result": DocumentMessage.PICTURES_LEFT_OUT,  # of an embedded object
}
# These groups' own text is not read, but they may hold a text box or a picture.
_WRAPPERS = {"*", "shp", "shpgrp", "shpinst", "shppict", "object"}
_OWN_GROUPS = {"fldinst", "listtext", "shptxt"}  # whose text is collected apart
# Matches four bytes in a row that are not ASCII, as 好评 is in GBK and hardly any Western word is.
_TWO_WIDE_CHARACTERS = re.compile(rb"[\x80-\xff]{4}")
_MAX_DEPTH = 500


class Rtf(DocumentFormat):
    suffixes = (".rtf",)

    def matches(self, file: InputFile) -> bool:
        return bool(_OPENING.match(file.source.first_bytes(64)))

    def extract(self, file: InputFile) -> Iterator[str]:
        reader = _Reader(file.name)
        yield from reader.pieces(file.source.whole())
        reader.omissions.report(file)


@dataclass
class _Group:
    """Holds what is in force between a pair of braces."""

    text: list[str] | None  # where its text goes, if anywhere
    kind: str = ""  # one of _OWN_GROUPS, on the group that opened it
    is_skipped: bool = False  # with all that it holds
    is_hidden: bool = False
    is_deleted: bool = False
    is_double_byte: bool = False
    font: int | None = None
    double_byte_font: int | None = None
    style: int = 0
    fallback_length: int = 1  # of what follows each \u character for older programs


class _Reader:
    def __init__(self, file: str) -> None:
        self.omissions = Omissions()
        self._file = file
        self._line: list[str] = []
        self._boxed: list[str] = []  # held back until the paragraph ends
        self._ready: list[str] = []
        self._groups = [_Group(self._line)]
        self._bytes = bytearray()  # that are yet to be decoded
        self._to_skip = 0
        self._code_page = "cp1252"
        self._charsets: dict[int | None, int] = {}  # by font
        self._style_levels: dict[int | None, int] = {}
        self._default_font = self._level = 0
        self._label = ""  # the paragraph's automatic number
        self._is_field_replaced = False

    def pieces(self, content: bytes) -> Iterator[str]:
        self._style_levels = {int(style): int(level) for style, level in _HEADING_STYLE.findall(content)}
        place = content.index(b"{")
        while token := _TOKEN.search(content, place):
            place = token.end()
            if token["text"] or token["byte"]:
                self._add_bytes(token["text"] or bytes.fromhex(token["byte"].decode()))
                continue
            self._decode()
            if token["brace"]:
                self._open_or_close(token["brace"])
            elif token["word"] == b"bin":
                place += max(int(token["number"] or 0), 0)
            else:
                number = int(token["number"]) if token["number"] else None
                self._obey((token["word"] or token["symbol"]).decode("latin-1"), number)
            is_done = len(self._groups) == 1
            if is_done and (self._line or self._boxed):
                self._end_paragraph()
            yield from self._ready
            self._ready.clear()
            if is_done:
                return
        raise problems.damaged(self._file)

    def _open_or_close(self, brace: bytes) -> None:
        self._to_skip = 0
        if brace == b"{":
            self._groups.append(replace(self._groups[-1], kind=""))
            if len(self._groups) > _MAX_DEPTH:
                raise problems.damaged(self._file)
            return
        group = self._groups.pop()
        if not group.kind:
            return
        text = "".join(group.text or ())
        if group.kind == "fldinst":
            base = base_text(text)
            self._write(base)
            self._is_field_replaced = bool(base)
        elif group.kind == "listtext":
            self._label = text.strip()
        elif text.strip():
            self._boxed.append(text.rstrip("\n") + "\n")
            self.omissions[DocumentMessage.TEXT_BOXES] += 1

    def _obey(self, word: str, number: int | None) -> None:
        group = self._groups[-1]
        self._follow_definitions(word, number or 0)
        if group.is_skipped:
            return
        if word == "u" and number is not None:
            self._write(chr(number % 2**16))
            self._to_skip = group.fallback_length
        elif word in _PARAGRAPH_ENDS and group.text is self._line:
            if not group.is_deleted:
                self._end_paragraph()
        elif word in _PARAGRAPH_ENDS or word in _CHARACTERS:
            self._write("\n" if word in _PARAGRAPH_ENDS else _CHARACTERS[word])
        elif word in ("pard", "s", "outlinelevel") and group.text is self._line:
            self._level = self._style_levels.get(number, 0) if word == "s" else outline_level(str(number))
        else:
            self._redirect(word)
            self._format(word, number)

    def _follow_definitions(self, word: str, number: int) -> None:
        """Note the code page, each font's character set and each style's outline level."""
        group = self._groups[-1]
        if word == "f":
            group.font = number
        elif word == "fcharset":
            self._charsets[group.font] = number
        elif word == "ansicpg" and number:
            self._code_page = f"cp{number}"
        elif word == "deff":
            self._default_font = number
        elif word == "s":
            group.style = number
        elif word == "outlinelevel" and group.is_skipped and group.style:
            self._style_levels.setdefault(group.style, outline_level(str(number)))

    def _redirect(self, word: str) -> None:
        """Send the group's text elsewhere, if the word says that it is not the paragraph's."""
        group = self._groups[-1]
        if word in _OWN_GROUPS:
            group.kind, group.text = word, []
        elif word in _WRAPPERS:
            group.text = None
        elif word in destinations or word == "nonshppict" or (word == "fldrslt" and self._is_field_replaced):
            group.is_skipped, group.text = True, None
            if word in _COUNTED:
                self.omissions[_COUNTED[word]] += 1

    def _format(self, word: str, number: int | None) -> None:
        group = self._groups[-1]
        if word == "v":
            group.is_hidden = number != 0
        elif word == "deleted":
            group.is_deleted = number != 0
        elif word == "plain":
            group.is_hidden = group.is_deleted = False
            group.font = None
        elif word in ("dbch", "hich", "loch"):
            group.is_double_byte = word == "dbch"
        elif word == "af" and group.is_double_byte:
            group.double_byte_font = number
        elif word == "uc":
            group.fallback_length = max(number or 0, 0)

    def _add_bytes(self, data: bytes) -> None:
        if self._groups[-1].text is not None:
            self._bytes += data[self._to_skip :]
        self._to_skip = max(self._to_skip - len(data), 0)

    def _decode(self) -> None:
        if not self._bytes:
            return
        try:
            text = decoder(self._encoding()).decode(bytes(self._bytes), final=True)
        except LookupError as error:
            raise problems.damaged(self._file) from error
        self._bytes.clear()
        self._write(text.replace(UNDECODABLE, "\ufffd"))

    def _encoding(self) -> str:
        group = self._groups[-1]
        charset = self._charsets.get(self._default_font if group.font is None else group.font)
        if group.is_double_byte and not charset:
            charset = self._charsets.get(group.double_byte_font) or None
        encoding = self._code_page if charset is None else charset_map.get(charset, self._code_page)
        # Programs that write RTF by hand put GBK under a Western font, or name no code page.
        is_gbk = _TWO_WIDE_CHARACTERS.search(self._bytes) and EVERYDAY_GBK.fullmatch(self._bytes)
        return "gb18030" if encoding == "cp936" or (encoding == "cp1252" and is_gbk) else encoding

    def _write(self, text: str) -> None:
        group = self._groups[-1]
        if group.text is None or group.is_deleted:
            return
        if group.is_hidden:
            self.omissions[DocumentMessage.HIDDEN_TEXT] += len(text)
        else:
            group.text.append(text)

    def _end_paragraph(self) -> None:
        has_number = self._label and (self._level or is_title_label(self._label))
        text = "".join(self._line)
        line = self._whole_characters(f"{self._label} {text}\n" if has_number else f"{text}\n")
        self._ready.append(HeadingEnd(line, self._level) if self._level else line)
        self._ready += map(self._whole_characters, self._boxed)
        self._line.clear()
        self._boxed.clear()
        self._label = ""

    def _whole_characters(self, text: str) -> str:
        r"""Return the text with each pair of \u surrogates as one character, and □ for a broken one."""
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self.omissions[DocumentMessage.UNREADABLE_CHARACTERS] += text.count("\ufffd")
        return text.replace("\ufffd", MISSING_CHARACTER)
