"""The items of a JSON array, or the values of JSON Lines, one at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from classifier.common.errors import InputError
from classifier.common.messages import TableMessage
from classifier.formats.files.text_file import TextFile, count_line_ends
from classifier.formats.problems import MAX_HELD_CHARACTERS

# Matches what may stand between values: commas, and the // comments and ``` fences of copied JSON.
GAP = re.compile(r"(?:[\s,\ufeff]+|(?://|```)[^\r\n]*)*")


def json_values(file: TextFile) -> Iterator[tuple[int, Any]]:
    """Yield each value with the line that it starts on."""
    scanner = _Scanner(file)
    in_array = scanner.take("[")
    while scanner.peek() not in ("", "]"):
        yield scanner.line, scanner.value()
    if scanner.take("]") != in_array or scanner.peek():
        raise scanner.invalid(scanner.line)


class _Scanner:
    def __init__(self, file: TextFile) -> None:
        self.file = file
        self.blocks = file.blocks()
        self.text = ""
        self.position = 0
        self.line = 1
        self.decode = json.JSONDecoder().raw_decode

    def peek(self) -> str:
        """Move to the next value or bracket, and give its first character: "" at the end."""
        while True:
            gap = GAP.match(self.text, self.position)
            end = gap.end() if gap else self.position
            if end + 3 < len(self.text) or not self._read_more():  # 3: a fence may be cut in two
                self._move_to(end)
                return self.text[end : end + 1]

    def take(self, bracket: str) -> bool:
        """Move past the bracket if it comes next, and say whether it did."""
        if self.peek() != bracket:
            return False
        self.position += 1
        return True

    def value(self) -> Any:
        while True:
            try:
                value, end = self.decode(self.text, self.position)
            except json.JSONDecodeError as error:
                # An error on the last line in hand may only mean that the rest is yet to be read.
                if count_line_ends(self.text[error.pos :]) or not self._read_more():
                    before = self.text[self.position : error.pos].rstrip()
                    raise self.invalid(self.line + count_line_ends(before)) from error
            except (ValueError, RecursionError) as error:
                raise self.invalid(self.line) from error
            else:
                self._move_to(end)
                return value

    def invalid(self, line: int) -> InputError:
        return InputError(TableMessage.INVALID_JSON, file=self.file.name, line=line)

    def _move_to(self, end: int) -> None:
        self.line += count_line_ends(self.text[self.position : end])
        self.position = end

    def _read_more(self) -> bool:
        """Double the unread text, so that a large value is parsed only a few times."""
        parts = [self.text[self.position :]]
        if len(parts[0]) > MAX_HELD_CHARACTERS:
            raise InputError(TableMessage.JSON_TOO_LARGE, file=self.file.name, line=self.line)
        added = 0
        for _, block in self.blocks:
            parts.append(block)
            added += len(block)
            if added > len(parts[0]):
                break
        if added:
            self.text = "".join(parts)
            self.position = 0
        return added > 0
