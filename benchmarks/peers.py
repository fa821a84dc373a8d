"""fastText and scikit-learn, set up for 文言/白话. Run as a program, this is fastText's `classify`."""

import json
import re
import sys
import tempfile
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from classifier.engine.text.normalise import normalise

Settings = dict[str, float]
SETTINGS_FILE = Path(__file__).with_name("fasttext_settings.json")
_PREFIX = "__label__"
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+|[^\w\s]")


def tuned_settings(name: str) -> Settings:
    """Return fastText's settings for a task or the default model's rows, as tune_fasttext chose them."""
    return json.loads(SETTINGS_FILE.read_bytes())[name]


def tokenised(texts: Sequence[str]) -> list[str]:
    """Put spaces between the Han characters, alphabetic words and punctuation marks."""
    return [" ".join(_TOKEN.findall(text.lower())) for text in texts]


def spaced(texts: Sequence[str]) -> list[str]:
    """Put spaces between the characters. Wenbai's own table folds scripts, far quicker than OpenCC."""
    return [" ".join(line) for line in normalise("\n".join(texts)).split("\n")]


def fit_fasttext(labels: Sequence[str], lines: Sequence[str], **options: float | str) -> Any:
    import fasttext

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"{_PREFIX}{label} {line}\n" for label, line in zip(labels, lines, strict=True))
        return fasttext.train_supervised(str(path), thread=1, verbose=0, **options)


def best_labels(model: Any, lines: list[str]) -> list[str]:
    return [labels[0].removeprefix(_PREFIX) for labels in model.predict(lines)[0]]


def train_fasttext(examples: Sequence[tuple[str, str]], settings: Settings) -> Any:
    labels, texts = zip(*examples, strict=True)
    return fit_fasttext(labels, spaced(texts), **settings)


def fasttext_probabilities(model: Any, texts: Sequence[str]) -> tuple[list[list[str]], list[Any]]:
    return model.predict(spaced(texts), k=-1)


def fasttext_labels(model: Any, texts: Sequence[str]) -> list[str]:
    return best_labels(model, spaced(texts))


def train_scikit_learn(examples: Sequence[tuple[str, str]]) -> Any:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    labels, texts = zip(*examples, strict=True)
    return make_pipeline(CountVectorizer(analyzer="char", ngram_range=(1, 3)), MultinomialNB()).fit(
        texts, labels
    )


def _classify_file(model_path: str, path: str) -> None:
    import fasttext

    model = fasttext.load_model(model_path)
    with Path(path).open(encoding="utf-8") as file:
        while texts := [line.rstrip("\n") for line in islice(file, 10_000)]:
            for names, probabilities in zip(*fasttext_probabilities(model, texts), strict=True):
                labels = [name.removeprefix(_PREFIX) for name in names]
                verdict = {
                    "label": labels[0],
                    "decided": bool(probabilities[0] >= 0.9),
                    "probabilities": dict(zip(labels, probabilities.tolist(), strict=True)),
                }
                sys.stdout.write(json.dumps(verdict, ensure_ascii=False) + "\n")


def _filter_file(model_path: str, path: str, out_path: str) -> None:
    """Copy the JSON lines that are 文言 with a probability of 0.9."""
    import fasttext

    model = fasttext.load_model(model_path)
    with Path(path).open(encoding="utf-8") as file, Path(out_path).open("w", encoding="utf-8") as out:
        while lines := list(islice(file, 1_000)):
            labels, probabilities = model.predict(
                spaced([json.loads(line)["text"].replace("\n", "") for line in lines])
            )
            for line, (label,), (probability,) in zip(lines, labels, probabilities, strict=True):
                if label == f"{_PREFIX}文言" and probability >= 0.9:
                    out.write(line)


if __name__ == "__main__":
    arguments = sys.argv[1:]  # the model, the input and, for filtering, the output
    if len(arguments) == 3:
        _filter_file(*arguments)
    else:
        _classify_file(*arguments)
