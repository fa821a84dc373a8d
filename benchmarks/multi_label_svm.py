"""The multi-label peer: a linear SVM for each label. Run as a program, it trains on one file."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC


def fit_svm(texts: Sequence[str], truth: Any) -> Any:
    """Return the fitted pipeline. Balanced class weights did better than none on held-out training rows."""
    features = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True)
    classifiers = OneVsRestClassifier(LinearSVC(class_weight="balanced", random_state=0))
    return make_pipeline(features, classifiers).fit(texts, truth)


if __name__ == "__main__":
    with Path(sys.argv[1]).open(encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    fit_svm([row["text"] for row in rows], MultiLabelBinarizer().fit_transform(row["labels"] for row in rows))
