"""The guide's study over time: the degree of 文言 in Chinese fiction, century by century.

`python -m benchmarks.fiction_over_time [TABLE.csv]` prints its figures, draws docs/images/over-time.svg,
and keeps the table if it is given a name.
"""

import csv
import gzip
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks import data
from classifier.common.limits import DEFAULT_LIMITS
from classifier.formats import ReadOptions, path_sources
from classifier.formats.book_files import read_books

FIGURE = Path("docs/images/over-time.svg")
# The year is that in which the work was finished or, where that is in doubt, first printed. The years
# and authors are model-written from memory, and have not been checked against a source.
WORKS = [
    ("三国演义", 1522, "罗贯中"),
    ("西游记", 1592, "吴承恩"),
    ("醒世恒言", 1627, "冯梦龙"),
    ("初刻拍案惊奇", 1628, "凌濛初"),
    ("平山冷燕", 1658, "天花藏主人"),
    ("儒林外史", 1750, "吴敬梓"),
    ("红楼梦", 1791, "曹雪芹"),
    ("镜花缘", 1818, "李汝珍"),
    ("荡寇志", 1847, "俞万春"),
    ("儿女英雄传", 1878, "文康"),
    ("三侠五义", 1879, "石玉昆"),
    ("文明小史", 1905, "李宝嘉"),
    ("二十年目睹之怪现状", 1910, "吴趼人"),
    ("鲁迅·彷徨", 1925, "鲁迅"),
    ("鲁迅·故事新编", 1935, "鲁迅"),
]
CHARACTERS = 30_000
SAMPLES = "registers/train/early.tsv.gz", "wenyan/train/luxun.tsv.gz"


def lines_by_work() -> dict[str, list[str]]:
    """Return the paragraphs of three whole novels, and a sample of sentences from each other work."""
    sentences = defaultdict(list)
    for name in SAMPLES:
        with gzip.open(data.DATA / name, "rt", encoding="utf-8") as rows:
            for row in rows:
                _label, sentence, work = row.rstrip("\n").split("\t")
                sentences[work].append(sentence)
    for book in read_books(path_sources([data.DATA / "books"]), ReadOptions(), DEFAULT_LIMITS, print):
        for chapter in book.chapters:
            if chapter.number:
                sentences[book.work] += filter(None, chapter.text.splitlines())
    return sentences


def main() -> None:
    by_work = lines_by_work()
    with tempfile.TemporaryDirectory() as folder:
        table = Path(sys.argv[1]) if sys.argv[1:] else Path(folder, "fiction.csv")
        with table.open("w", encoding="utf-8-sig", newline="") as out:
            writer = csv.writer(out)
            writer.writerow(["title", "year", "author", "text"])
            for work, year, author in WORKS:
                writer.writerow([work, year, author, _spread_sample(by_work[work])])
        grouping = ["--by", "year", "--bin", "100", "--interval-unit", "author"]
        subprocess.run(
            [sys.executable, "manage.py", "profile", table, *grouping, "--out", FIGURE], check=True
        )


def _spread_sample(lines: list[str]) -> str:
    """Return as many characters of every work, taken from all through it, so that no work weighs more."""
    step = max(sum(map(len, lines)) // CHARACTERS, 1)
    return "\n".join(lines[::step])[:CHARACTERS]


if __name__ == "__main__":
    main()
