"""Rebuild classifier/data/degree.json from the folders of training files that are named."""

import json
import sys
from itertools import chain

import numpy as np

from classifier.engine.degree.scale import DegreeScale
from classifier.workflows.degree_scale import DEGREE_PATH
from scripts.training_data import files_in

WORDS = (
    "之其者也矣焉乎哉曰而则乃亦皆遂于以与为所无未何此吾余汝尝既甚犹盖耳欲若"
    "的了着这那么们个是他她你很把吗呢吧说就都还没在里儿些"
)


def main() -> None:
    rows = list(chain.from_iterable(files_in(sys.argv[1:])))
    counter = DegreeScale(WORDS, np.empty(0), np.empty(0))

    def shares(texts: list[str]) -> np.ndarray:
        counts = counter.count(["\n".join(texts)])[0] + 1
        return counts / counts.sum()

    books = {row.source for row in rows if row.label == "文言"}
    modern = [row for row in rows if row.label in ("白话", "现代白话")]
    translated = shares([row.text for row in modern if row.source in books])
    written = shares([row.text for row in modern if row.source not in books])
    stored = {
        "words": WORDS,
        "classical": shares([row.text for row in rows if row.label == "文言"]).tolist(),
        "vernacular": ((translated + written) / 2).tolist(),
    }
    DEGREE_PATH.write_text(json.dumps(stored, ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    main()
