"""Print what proofreading does on the sets that its settings are chosen on. Name the training folders.

The sets are scripts/slips/compositions.txt, and the books that the slip tagger was not trained on.
"""

import random
import re
import sys
from itertools import chain
from pathlib import Path

from benchmarks.measuring import percent
from benchmarks.slip_scores import LabelledComposition, LabelledSlip, marks_per_thousand, passages, scores
from classifier.engine.proofreading.marks import LEVELS
from classifier.workflows.marking.built_in_proofreader import built_in_proofreader
from scripts.slips.corpus import HELD_OUT_BOOKS
from scripts.training_data import files_in

_COMPOSITIONS = Path(__file__).with_name("slips") / "compositions.txt"
_SLIP = re.compile(r"\[([wpso])([^\]]+)\]")
_KINDS = {"w": "word", "p": "particle", "s": "pattern", "o": "optional"}
_SENTENCES = 3_000


def development_compositions() -> list[LabelledComposition]:
    _comment, *paragraphs = _COMPOSITIONS.read_text("utf-8").strip().split("\n\n")
    return list(map(_labelled, paragraphs))


def _labelled(paragraph: str) -> LabelledComposition:
    slips = []
    for slip in _SLIP.finditer(paragraph):
        start = len(_SLIP.sub(r"\2", paragraph[: slip.start()]))
        slips.append(LabelledSlip(start, start + len(slip[2]), _KINDS[slip[1]]))
    return LabelledComposition(_SLIP.sub(r"\2", paragraph), slips)


def main() -> None:
    rows = chain.from_iterable(files_in(sys.argv[1:]))
    held_out = [row.text for row in rows if row.source in HELD_OUT_BOOKS and row.label == "文言"]
    sentences = random.Random(0).sample(held_out, _SENTENCES)
    sound = passages(held_out)[::3]
    compositions = development_compositions()
    proofread = built_in_proofreader().proofread
    for level in LEVELS:
        result = scores(compositions, proofread([composition.text for composition in compositions], level))
        found = ", ".join(f"{kind}s {share:.0f}%" for kind, share in result.found.items())
        false_marks = marks_per_thousand(sound, proofread(sound, level))
        marked = percent([bool(result.flags) for result in proofread(sentences, level)])
        print(f"{level}: found {found}; marks that are right {result.right:.0f}%")
        print(f"  held-out books: {false_marks:.2f} marks in 1,000 characters; {marked:.1f}% of sentences")


if __name__ == "__main__":
    main()
