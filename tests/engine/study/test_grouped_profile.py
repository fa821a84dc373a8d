import pytest

from classifier.common.errors import InputError
from classifier.engine.study.document_counts import TableDocument
from classifier.engine.study.group_by import GroupBy
from classifier.engine.study.grouped_profile import grouped_profile
from classifier.engine.study.passages import Contents, Passage
from classifier.engine.study.profile import profile
from classifier.workflows import built_in
from classifier.workflows.degree_scale import degree_scale
from tests.degree_texts import AT_THE_STATION, ON_TEACHERS
from tests.samples import CLASSICAL, VERNACULAR

OLD, NEW = ON_TEACHERS, AT_THE_STATION


def profile_of(rows, by, **options):
    """Each row is a text, a year and an author."""
    documents = [
        TableDocument(text, "", {"year": year, "author": author}, key)
        for key, (text, year, author) in enumerate(rows)
    ]
    return grouped_profile(built_in.load("default"), degree_scale(), documents, by, **options)


def width(interval):
    return interval[1] - interval[0]


def test_every_document_is_in_one_group_and_a_share_is_of_characters():
    rows = [(NEW, "1925年", "甲"), (OLD, "", "甲"), (OLD, "1920.0", "乙"), (OLD, "不详", "丙")]
    found = profile_of(rows, GroupBy(["year"], "10"))
    assert [(group.group, group.documents) for group in found.groups] == [
        ("1920–1929", 2),
        ("不详", 1),
        ("", 1),
    ]
    assert found.groups[0].shares["文言"] == pytest.approx(len(OLD) / len(OLD + NEW), abs=1e-5)
    assert [(document.key, document.group) for document in found.documents] == [
        (0, 0),
        (2, 0),
        (3, 1),
        (1, 2),
    ]
    assert 0 < found.groups[0].degree < found.groups[1].degree


def test_the_bins_go_to_the_column_of_years_whichever_comes_first():
    found = profile_of(
        [(OLD, "1911", "乙"), (NEW, "1925", "甲"), (NEW, "1901", "乙")], GroupBy(["author", "year"], "20")
    )
    assert [group.group for group in found.groups] == ["乙 · 1900–1919", "甲 · 1920–1939"]


def test_one_author_s_many_documents_are_one_unit():
    rows = [(OLD, "1917", "甲")] * 30 + [(NEW, "1917", "乙"), (NEW, "1917", "丙")] + [(NEW, "1918", "乙")] * 5
    by_documents = profile_of(rows, GroupBy(["year"])).groups
    by_authors = profile_of(rows, GroupBy(["year"], interval_unit="author")).groups
    assert [(group.documents, group.units) for group in by_authors] == [(32, 3), (5, 1)]
    assert width(by_authors[0].intervals["文言"]) > 3 * width(by_documents[0].intervals["文言"])
    assert width(by_authors[0].degree_interval) > 3 * width(by_documents[0].degree_interval)
    assert by_authors[1].intervals["文言"] == by_authors[1].degree_interval == (0, 1)


def test_three_documents_that_agree_prove_little_where_documents_are_all_or_nothing():
    rows = [(OLD, "1910", "")] * 3 + [(OLD, "1920", ""), (NEW, "1920", "")] * 10
    agreeing = profile_of(rows, GroupBy(["year"])).groups[0]
    assert agreeing.intervals["文言"] == pytest.approx((0.44, 1), abs=0.01)  # Wilson's for 3 of 3
    assert agreeing.degree_interval[0] < 0.6


def test_past_the_limit_every_document_counts_and_a_late_group_still_lists_some():
    found = profile_of(
        [(CLASSICAL, "1910", "")] * 40 + [(VERNACULAR, "1920", "")], GroupBy(["year"]), max_listed=15
    )
    assert [group.documents for group in found.groups] == [40, 1]
    assert [document.group for document in found.documents] == [0] * 15 + [1]


def test_a_misspelt_column_is_refused_with_the_right_names():
    with pytest.raises(InputError, match=r"“yaer”.*year, author"):
        GroupBy(["yaer"]).check(["year", "author"])


@pytest.mark.parametrize("junk", ["之乎者也" * 50, "その者は之をもって、このようにしたのであります。" * 20])
def test_junk_gives_no_degree_to_a_group_or_a_chapter_and_does_not_move_one(junk):
    rows = [(junk, "1900", ""), (junk, "1910", ""), (NEW, "1910", ""), (NEW, "1920", "")]
    alone, beside_junk, clean = profile_of(rows, GroupBy(["year"])).groups
    assert (alone.degree, beside_junk.degree) == (None, clean.degree)
    contents = Contents()
    passage = Passage(contents.place_of("书", "第一回", 1, 0), junk, 0)
    book = profile(built_in.load("default"), degree_scale(), [passage], contents)
    assert (book.chapters[0].degree, book.works[0].degree) == (None, None)
