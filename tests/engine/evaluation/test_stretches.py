import pytest

from classifier.engine.evaluation.stretches import stretched_work


@pytest.mark.parametrize(
    ("labels", "sources", "expected"),
    [
        ("a" * 6 + "b" * 6, "书" * 12, "书"),
        ("ab" * 6, "书" * 12, None),
        ("a" * 6 + "b" * 6, "甲" * 6 + "乙" * 6, None),
    ],
)
def test_only_unbroken_runs_of_one_work_are_stretches(labels, sources, expected):
    assert stretched_work(labels, sources, ["之"] * 12) == expected
