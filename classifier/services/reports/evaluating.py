"""Runs a model over labelled rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from classifier.engine.evaluation.metrics import Evaluation
from classifier.engine.examples import Example, chunked, require_class_limit
from classifier.engine.scoring.model import Model, Verdict
from classifier.engine.text.normalise import normalise
from classifier.errors import InputError, gettext_noop
from classifier.limits import Limits

# As the target of a label: its rows are not tested.
LEAVE_OUT = ""
LISTED_ROWS = 1_000
_LISTED_CHARACTERS = 1_000_000


class Case(NamedTuple):
    label: str
    text: str
    verdict: Verdict


@dataclass
class Listing:
    """The first cases of one kind, as many as a page can hold."""

    cases: list[Case] = field(default_factory=list)
    total: int = 0
    characters: int = 0

    def add(self, case: Case) -> None:
        self.total += 1
        if len(self.cases) < LISTED_ROWS and self.characters < _LISTED_CHARACTERS:
            self.cases.append(case)
            self.characters += len(case.text)


@dataclass
class Findings:
    evaluation: Evaluation = field(default_factory=Evaluation)
    wrong: Listing = field(default_factory=Listing)
    undecided: Listing = field(default_factory=Listing)
    # Rows under each label that is not the model's.
    foreign_labels: Counter[str] = field(default_factory=Counter)
    # Foreign labels that the user has yet to map. While there are any, the figures are incomplete.
    unmapped: list[str] = field(default_factory=list)
    left_out: int = 0


def evaluate(
    model: Model, examples: Iterable[Example], *, mapping: Mapping[str, str], limits: Limits
) -> Findings:
    """`mapping` takes a label in the rows to one of the model's, or to LEAVE_OUT."""
    findings = Findings()
    for chunk in chunked(_mapped(model, examples, mapping, findings, limits), characters=250_000):
        verdicts = model.classify([text for _, text in chunk])
        findings.evaluation.add((label for label, _ in chunk), verdicts)
        for (label, text), verdict in zip(chunk, verdicts, strict=True):
            if not verdict.decided:
                findings.undecided.add(Case(label, text, verdict))
            elif verdict.label != label:
                findings.wrong.add(Case(label, text, verdict))
    if not findings.evaluation.rows and not findings.unmapped:
        raise InputError(gettext_noop("There are no labelled rows to test."))
    return findings


def scores(evaluation: Evaluation) -> dict[str, Any]:
    names = (
        *("rows", "right", "wrong", "undecided", "accuracy", "accuracy_interval", "coverage"),
        *("accuracy_decided", "accuracy_decided_interval", "macro_f1"),
    )
    return {name: getattr(evaluation, name) for name in names} | {
        "baseline": evaluation.majority_baseline,
        "classes": [asdict(each) for each in evaluation.classes],
    }


def class_named(label: str, classes: Sequence[str]) -> str | None:
    """The class with this name, in any script or case: 白話 is 白话, and Spam is spam."""
    return label if label in classes else next((c for c in classes if normalise(c) == normalise(label)), None)


def _mapped(
    model: Model, examples: Iterable[Example], mapping: Mapping[str, str], findings: Findings, limits: Limits
) -> Iterator[tuple[str, str]]:
    targets: dict[str, str | None] = {**{label: label for label in model.labels}, **mapping}
    for label, text in examples:
        if label not in targets:
            targets[label] = class_named(label, model.labels)
            if targets[label] is None:
                findings.unmapped.append(label)
                require_class_limit(len(findings.unmapped), limits.classes)
        target = targets[label]
        if target is None or label in mapping:
            findings.foreign_labels[label] += 1
        if target == LEAVE_OUT:
            findings.left_out += 1
        elif target and not findings.unmapped:
            yield target, text
