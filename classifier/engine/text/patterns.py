"""Regular-expression features. RE2 takes linear time, so no expression can hang the site or a worker."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from classifier.common.errors import InputError
from classifier.common.messages import Message, PatternMessage
from classifier.common.surrogates import without_surrogates
from classifier.engine.text.normalise import normalise

# Written for folded text: half width, lower case, simplified.
BUILT_IN = {
    "url": r"(?:https?://|www\.)[!-~]+|\b[a-z0-9-]+\.(?:com|cn|net|org|co\.uk)\b",
    "phone": r"\+?\b\d{3,5}[- ]?\d{3,4}[- ]?\d{3,5}\b",
    "money": r"[$£€¥]\s?\d[\d,.]*|"
    r"\d[\d,.]*\s?[万亿千百]?(?:元|块|美元|英镑|欧元|(?:dollars?|pounds?|euros?|p)\b)",
}
MAX_PATTERNS = 20
_MAX_PROGRAM_SIZE = 1_000
# One search is linear, but each may read to the end before the next begins. These two bound their product.
_WINDOW = 2_000
_MATCHES_PER_WINDOW = 20

# Plain reasons for refusing a pattern, by how RE2's own message begins.
_REASONS = {
    r"missing \)|unexpected \)": PatternMessage.UNPAIRED_BRACKETS,
    r"missing \]": PatternMessage.OPEN_SQUARE_BRACKET,
    r"invalid (perl operator|named capture group): \(\?<?[=!]": PatternMessage.LOOK_AROUND,
    r"invalid escape sequence: \\[1-9k]": PatternMessage.BACK_REFERENCE,
    r"no argument for repetition": PatternMessage.NOTHING_TO_REPEAT,
    r"invalid repetition size|pattern too large": PatternMessage.BAD_REPEAT,
}


def _reason(error: Exception) -> Message | str:
    """Return a plain reason for RE2's error, or else the start of its own words."""
    said = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
    for opening, reason in _REASONS.items():
        if re.match(opening, said):
            return Message(reason)
    return said[:80]


@lru_cache(maxsize=256)
def compiled(pattern: str, max_size: int = _MAX_PROGRAM_SIZE) -> Any:
    """Return the RE2 expression for a pattern or a built-in name, or raise InputError."""
    import re2

    options = re2.Options()
    options.case_sensitive = False
    options.log_errors = False
    options.never_capture = True
    # Texts are folded before they are searched, so 發票 and ！ in an expression are folded too.
    source = BUILT_IN.get(pattern, pattern)
    folded = "".join(
        character if character.isascii() else re2.escape(normalise(character)) for character in source
    )
    try:
        expression = re2.compile(folded, options)
    except (re2.error, UnicodeError) as error:
        raise InputError(PatternMessage.UNUSABLE, pattern=pattern[:60], reason=_reason(error)) from error
    if expression.programsize > max_size:
        raise InputError(PatternMessage.TOO_LARGE, pattern=pattern[:60])
    if expression.search(""):
        raise InputError(PatternMessage.MATCHES_EMPTY, pattern=pattern[:60])
    return expression


def find(pattern: str, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the spans of the matches in text[start:end], up to a limit in each window."""
    expression = compiled(pattern)
    for offset in range(start, end, _WINDOW):
        window = without_surrogates(text[offset : min(offset + _WINDOW, end)], "?")
        for match in islice(expression.finditer(window), _MATCHES_PER_WINDOW):
            if match.end() > match.start():
                yield offset + match.start(), offset + match.end()
