"""Rebuilds the taggers' shipped counts from the treebanks: python -m scripts.build_taggers FOLDER"""

import sys
from itertools import chain
from pathlib import Path

from classifier.common.limits import DEFAULT_LIMITS
from classifier.engine.lab.tag_counts import count_tags
from classifier.formats import path_sources
from classifier.formats.tagged import read_tagged
from classifier.services.lab import lab_files

_TREEBANKS = {lab_files.MODERN: ("modern", "spoken"), lab_files.CLASSICAL: ("classical",)}


def main(data: Path) -> None:
    for name, treebanks in _TREEBANKS.items():
        sources = path_sources(data / "pos" / f"{treebank}-train.conllu.gz" for treebank in treebanks)
        sentences = chain(*(read_tagged(source, encoding=None, limits=DEFAULT_LIMITS) for source in sources))
        lab_files.shipped(name).write_bytes(lab_files.dumps(count_tags(sentences)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
