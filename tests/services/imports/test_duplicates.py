import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.services.imports.duplicates import find_duplicates

rows = st.lists(st.tuples(st.sampled_from(["", "a", "b"]), st.sampled_from("xyz")), max_size=8)


@pytest.mark.parametrize(
    ("duplicates", "conflicts", "kept"),
    [
        ("keep", "keep", [0, 1, 2, 3, 4]),
        ("skip", "keep", [1, 2, 4]),
        ("skip", "first", [2]),
        ("keep", "first", [0, 2, 3]),
        ("skip", "skip", []),
    ],
)
def test_each_choice_keeps_the_rows_that_it_says(duplicates, conflicts, kept):
    repeats = find_duplicates(
        [(7, "a", "old")], [("a", "old"), ("b", "old"), ("a", "new"), ("", "new"), ("b", "new")]
    )
    assert repeats.kept(duplicates, conflicts).nonzero()[0].tolist() == kept


@given(rows, rows)
def test_the_counts_are_what_comparing_every_pair_gives(existing, incoming):
    everything, repeats = existing + incoming, find_duplicates([(0, *row) for row in existing], incoming)
    for place, (label, text) in enumerate(incoming):
        labels = {other for other, same in everything if same == text} - {""}
        assert repeats.conflict[place] == bool(label and len(labels) > 1)
        seen = (label, text) in everything[: len(existing) + place]
        assert repeats.duplicate[place] == (seen or bool(labels and not label))
