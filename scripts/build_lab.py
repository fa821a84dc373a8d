"""Rebuilds the lab's shipped counts from the public data: python -m scripts.build_lab FOLDER"""

import sys
from itertools import chain
from pathlib import Path

from classifier.engine.lab.spelling import count_words
from classifier.engine.lab.tag_counts import count_tags
from classifier.formats import path_sources
from classifier.formats.documents import open_text
from classifier.formats.tagged import read_tagged
from classifier.limits import DEFAULT_LIMITS
from classifier.services.lab import lab_files

_TREEBANKS = {lab_files.MODERN: ("modern", "spoken"), lab_files.CLASSICAL: ("classical",)}


def main(data: Path) -> None:
    (book,) = path_sources([data / "spelling" / "big.txt.gz"])
    words = count_words(open_text(book, None, DEFAULT_LIMITS).lines())
    lab_files.shipped(lab_files.ENGLISH).write_bytes(lab_files.dumps(words))
    for name, treebanks in _TREEBANKS.items():
        sources = path_sources(data / "pos" / f"{treebank}-train.conllu.gz" for treebank in treebanks)
        sentences = chain(*(read_tagged(source, encoding=None, limits=DEFAULT_LIMITS) for source in sources))
        lab_files.shipped(name).write_bytes(lab_files.dumps(count_tags(sentences)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
