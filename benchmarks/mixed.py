"""Mixed texts are called mixed, pure pages and single sentences are not, and the check costs little."""

import random
import re
import tempfile
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from msgspec import structs
from opencc import OpenCC

from benchmarks import data
from benchmarks.measuring import Targets, cpu_seconds_in_turns, percent
from benchmarks.saved_models import single_label
from classifier.engine.scoring import model_file
from classifier.engine.text.sentences import sentences
from classifier.library.classifiers import Classifier
from classifier.workflows import built_in

_TEXTS = 1_000


def _pages() -> dict[str, list[str]]:
    """Return the pages by label: 文言, 近代白话 and 现代白话."""
    pages = defaultdict(list)
    for label, text in data.pages():
        pages[label].append(text)
    return dict(pages)


def _without_the_check(name: str) -> Classifier:
    """Return a built-in model, saved and opened again with `flag_mixed` off."""
    model = built_in.load(name)
    plain = replace(model, recipe=structs.replace(model.recipe, flag_mixed=False))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "plain.wenbai")
        path.write_bytes(model_file.dumps(plain))
        return single_label(path)


def _openings(pages: list[str], lengths: list[int], chance: random.Random) -> list[str]:
    """Return the opening of a random page for each length. It usually ends in the middle of a sentence."""
    long_pages = [page for page in pages if len(page) >= max(lengths)]
    return [chance.choice(long_pages)[:length] for length in lengths]


def _alternating(first: str, second: str) -> str:
    """Return both texts' sentences, spread evenly among each other."""
    placed = [
        (start / len(text), text[start:end]) for text in (first, second) for start, end in sentences(text)
    ]
    return "".join(sentence for _, sentence in sorted(placed))


def _half_and_half(pages: dict[str, list[str]]) -> dict[str, list[str]]:
    """Return texts of 200 to 400 characters, by the way that they were mixed."""
    chance = random.Random(0)
    lengths = [chance.randint(100, 200) for _ in range(_TEXTS)]
    classical = _openings(pages["文言"], lengths, chance)
    modern = _openings(pages["现代白话"], lengths, chance)
    pairs = [chance.sample(pair, 2) for pair in zip(classical, modern, strict=True)]
    halves = [first + second for first, second in pairs]
    return {
        "two halves": halves,
        "alternating sentences": [_alternating(first, second) for first, second in pairs],
        "no punctuation": [re.sub(r"\W", "", text) for text in halves],
        "traditional script": list(map(OpenCC("s2t").convert, halves)),
    }


def _quoting(pages: dict[str, list[str]]) -> list[str]:
    """Return modern texts of 300 characters, of which a tenth is a quotation in 文言."""
    chance = random.Random(0)
    essays = _openings(pages["现代白话"], [270] * _TEXTS, chance)
    quotations = _openings(pages["文言"], [30] * _TEXTS, chance)
    return [f"{essay}。古人说：“{line}。”" for essay, line in zip(essays, quotations, strict=True)]


def _decided(model: Classifier, texts: list[str], label: str | None = None) -> float:
    """Return the percentage of texts that are decided, for this class if one is given."""
    verdicts = model.predict(texts)
    return percent(verdicts.decided & (verdicts.labels == label) if label else verdicts.decided)


def _whole_texts(targets: Targets, name: str, plain: Classifier, pages: dict[str, list[str]]) -> None:
    model = single_label(name)
    modern = "白话" if name == built_in.DEFAULT else "现代白话"

    def measure(texts: list[str], label: str | None = None) -> tuple[float, str]:
        detail = f"{_decided(plain, texts, label):.2f} without the check; {len(texts):,} texts"
        return _decided(model, texts, label), detail

    for way, texts in _half_and_half(pages).items():
        value, detail = measure(texts)
        targets.at_most(f"`{name}`: half-and-half texts decided, {way}", value, 3, detail)
    for register, label in (("文言", "文言"), ("现代白话", modern)):
        value, detail = measure(pages[register], label)
        if name == built_in.DEFAULT:
            targets.at_least(f"`{name}`: pages of {register} decided rightly", value, 99, detail)
        else:
            targets.note(f"`{name}`: pages of {register} decided rightly", value, detail)
    value, detail = measure(pages["近代白话"], "文言")
    targets.at_most(f"`{name}`: pages of vernacular novels decided 文言", value, 3, detail)
    if name == built_in.REGISTERS:
        targets.note(f"`{name}`: the same pages decided 近代白话", *measure(pages["近代白话"], "近代白话"))
    targets.note(f"`{name}`: modern texts that quote a tenth, decided so", *measure(_quoting(pages), modern))


def _sentences(targets: Targets, name: str, plain: Classifier) -> None:
    texts = [text for part in ("unseen-books", "independent") for _, text in data.wenyan_dev(part)]
    checked = single_label(name).predict(texts)
    unchecked = plain.predict(texts)
    changed = np.abs(checked.probabilities - unchecked.probabilities).max(axis=1) > 1e-12
    changed |= checked.labels != unchecked.labels
    targets.at_most(f"`{name}`: test rows whose label or probability changes", int(changed.sum()), 0)
    is_mixed = checked.reasons == "mixed"
    is_single = np.array([len(sentences(text)) == 1 for text in texts])
    detail = f"of {is_single.sum():,}; and {is_mixed[~is_single].sum()} of {(~is_single).sum():,} longer rows"
    targets.note(f"`{name}`: single sentences called mixed", int(is_mixed[is_single].sum()), detail)


def _cost(targets: Targets, plain: Classifier, pages: list[str]) -> None:
    model = single_label(built_in.DEFAULT)
    short_texts = [text for _, text in data.wenyan_dev("unseen-books")]
    for name, texts in {"sentences": short_texts, "pages": pages}.items():
        checked, unchecked = cpu_seconds_in_turns(
            partial(model.predict, texts), partial(plain.predict, texts), turns=7
        )
        targets.note(f"Scoring {name}: times the time without the check", checked / unchecked)


def main() -> None:
    targets = Targets()
    pages = _pages()
    plain_models = {name: _without_the_check(name) for name in (built_in.DEFAULT, built_in.REGISTERS)}
    for name, plain in plain_models.items():
        _whole_texts(targets, name, plain, pages)
        _sentences(targets, name, plain)
    _cost(targets, plain_models[built_in.DEFAULT], pages["文言"] + pages["现代白话"])
    targets.exit()


if __name__ == "__main__":
    main()
