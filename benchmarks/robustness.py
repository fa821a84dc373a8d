"""The built-in models on text that is laid out oddly, shuffled, or not Chinese prose at all."""

import csv
import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from pypinyin import Style, lazy_pinyin

from benchmarks import data
from benchmarks.measuring import Targets, percent
from benchmarks.saved_models import accuracy, single_label
from classifier.engine.training.sampling import unpunctuated
from classifier.library.classifiers import Classifier
from classifier.workflows import built_in
from scripts.training_data import DEFAULT_LABELS, REGISTER_LABELS, relabelled

_HAN = re.compile("[\u4e00-\u9fff]")
_REFUSALS = {"scrambled", "garbled", "repetitive", "other_language"}
_LAYOUTS: dict[str, Callable[[str], str]] = {
    "spaced": " ".join,
    "with zero-width spaces": "\u200b".join,
    "with pinyin": lambda text: _HAN.sub(lambda han: f"{han[0]}({lazy_pinyin(han[0], Style.TONE)[0]})", text),
}


def _refused(model: Classifier, texts: Sequence[str]) -> float:
    return percent([verdict.reason in _REFUSALS for verdict in model.classify_many(texts)])


def _layout(targets: Targets, name: str, model: Classifier) -> None:
    mapping = DEFAULT_LABELS if name == built_in.DEFAULT else REGISTER_LABELS
    labels, texts = zip(*relabelled(data.wenyan_dev("independent"), mapping), strict=True)
    for layout, laid_out in _LAYOUTS.items():
        change = accuracy(model, list(map(laid_out, texts)), labels) - accuracy(model, texts, labels)
        targets.at_most(f"{name}: points from clean text, {layout}", abs(change), 0.3)


def _junk(targets: Targets, name: str, model: Classifier) -> None:
    kinds = defaultdict(list)
    with (data.REGISTERS_DEV / "junk.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            kinds[row["kind"]].append(row["text"])
    for kind, texts in kinds.items():
        targets.at_most(
            f"{name}: junk decided, {kind}",
            percent([verdict.decided for verdict in model.classify_many(texts)]),
            1,
        )


def _real(targets: Targets, name: str, model: Classifier) -> None:
    for source, rows in (("genres", data.genres()), ("independent", data.wenyan_dev("independent"))):
        for register in sorted({label for label, _ in rows}):
            texts = data.texts_of(rows, register)
            for form, written in (("", texts), (", unpunctuated", list(unpunctuated(texts)))):
                targets.at_most(
                    f"{name}: real {register} refused, {source}{form}", _refused(model, written), 1.5
                )


def _shuffled(targets: Targets, name: str, model: Classifier) -> None:
    chance = random.Random(0)
    for source, rows in (("genres", data.genres()), ("independent", data.wenyan_dev("independent"))):
        texts = [text for _, text in rows]
        long = [text for text, bare in zip(texts, unpunctuated(texts), strict=True) if len(bare) >= 12]
        for form, written in (("", long), (", unpunctuated", list(unpunctuated(long)))):
            shuffled = ["".join(chance.sample(text, len(text))) for text in written]
            targets.at_least(f"{name}: shuffled flagged, {source}{form}", _refused(model, shuffled), 70)


def main() -> None:
    targets = Targets()
    for name in (built_in.DEFAULT, built_in.REGISTERS):
        for measure in (_layout, _junk, _real, _shuffled):
            measure(targets, name, single_label(name))
    targets.exit()


if __name__ == "__main__":
    main()
