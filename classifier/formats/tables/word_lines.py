"""Lines of a word list that hold more than one entry: a word with its frequency and tag, or several words."""

import re
from statistics import median

from classifier.formats.tables.column_names import fold

# Matches a field of a line. Spaces, commas, slashes, brackets and the like part them.
_FIELD = re.compile(r"[^\s,，:：;；/|()（）]+")
# Matches a frequency, a share, a weight or a rank, such as 12, 0.5%, 1e-5 or "3.".
_FIGURE = re.compile(r"-?\d+(\.\d+)?(e-?\d+)?[%.、次]?")
# Matches a part-of-speech tag of the kind that jieba uses, such as n, nr or vn.
_TAG = re.compile(r"[a-z]|[abdmnrtuvz][a-z]|n[rst][a-z]{1,2}|eng")
# Matches what stands between words: a comma or the like, or spaces between Chinese words.
_BETWEEN_WORDS = re.compile(r"[,，、;；|]|(?<=[^\x00-\x7f\s])\s+(?=[^\x00-\x7f\s])")
_LONGEST_WORD = 3  # that is usual; clauses are longer
_MANY_WORDS = 2.5  # on a line, on average; a phrase has fewer clauses


def word_alone(line: str) -> str:
    """Return the word of a line such as `云计算 5 n`, `的,120` or `120 的`, or else the whole line."""
    line = line.strip()
    fields = list(_FIELD.finditer(line))
    first, last = 0, len(fields) - 1
    while last > 0 and _is_about_word(fields[last][0], fields[last - 1][0]):
        last -= 1
    while first < last and _FIGURE.fullmatch(fields[first][0]):
        first += 1
    if not fields or _FIGURE.fullmatch(fields[last][0]):  # The entry is a number, or a mark as in `， 120`.
        return "".join(line.split()[:1])
    if last - first + 1 == len(fields):
        return line
    start = fields[first].start() if first else 0
    return line[start : fields[last].end()]


def _is_about_word(field: str, before: str) -> bool:
    """Say whether a field is a figure or a tag. The `a` of `such a` is no tag."""
    may_be_tag = not before.isascii() or _FIGURE.fullmatch(before)
    return bool(_FIGURE.fullmatch(field) or (may_be_tag and _TAG.fullmatch(field)))


def have_figures(lines: list[str]) -> bool:
    """Say whether the lines are a frequency list, or a jieba dictionary, in which some words stand alone."""
    shortened = [
        (line, word)
        for line in lines
        if (word := word_alone(line)) != line.strip() and any(map(str.isalpha, word))
    ]
    chinese_count = sum(not word.isascii() for _, word in shortened)
    has_jieba_line = any(re.search(r"\S \d+ [a-z]{1,4}$", line.strip()) for line, _ in shortened)
    if has_jieba_line:
        return chinese_count > len(lines) / 10 or len(shortened) > len(lines) / 2
    return chinese_count > len(lines) / 3 or len(shortened) > 0.75 * len(lines)


def split_words(line: str) -> list[str]:
    words = (word.strip().strip("\"'“”") for word in _BETWEEN_WORDS.split(line))
    return list(filter(None, words))


def is_run_of_words(line: str) -> bool:
    """Say whether a line is plainly several words, as `者，也，矣` is, even among lines of one entry each."""
    words = split_words(line)
    return len(words) > 2 and all(word.isalpha() and len(word) <= _LONGEST_WORD for word in words)


def have_several_words(lines: list[str]) -> bool:
    """Say whether the lines are words with commas between them, rather than phrases that hold commas."""
    rows = [[word for word in split_words(line) if any(map(str.isalpha, word))] for line in lines]
    words = [word for row in rows if len(row) > 1 for word in row]
    has_closing_commas = sum(line.rstrip().endswith(tuple(",，、;；")) for line in lines) > len(lines) / 2
    if has_closing_commas and any(rows):
        return True
    if len(words) <= sum(map(len, rows)) / 2 or any(line.rstrip().endswith("。") for line in lines[:-1]):
        return False
    lengths = [len(word.split()) * 2 if fold(word).isascii() else len(word) for word in words]
    return median(lengths) <= _LONGEST_WORD or len(lines) == 1 or have_many_words(lines)


def have_many_words(lines: list[str]) -> bool:
    return sum(len(split_words(line)) for line in lines) >= _MANY_WORDS * len(lines)
