from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from classifier.formats import Record, Source, pasted_source, read
from classifier.models import Corpus, Project, Row, StoredFile
from classifier.services.corpora import row_counts
from classifier.services.corpora.labels import LABEL_NAME
from classifier.services.imports import imports, samples
from tests.pages import answer_on, confirmed, soup, submitted, texts
from tests.samples import CLASSICAL, REGISTERS, topics
from tests.teams import rows_of


@pytest.fixture
def corpus(team):
    corpus = team.corpus()
    yield corpus
    # Whatever a test did, the stored counts still describe the rows.
    assert row_counts.stored(corpus) == row_counts.count(corpus.rows)


def shown(client, corpus, **query):
    return texts(soup(client.get(corpus.get_absolute_url(), query)), ".rows a")


def edit(client, row, **changes):
    fields = {
        "text": row.text,
        "label": row.label_name,
        "split": row.split,
        "version": row.version,
        **changes,
    }
    return client.post(f"/corpora/{row.corpus_id}/rows/{row.pk}/", fields)


def bulk(client, corpus, query="", ticked=(), **fields):
    body = {
        "scope": "ticked" if ticked else "matching",
        "ticked": [f"{row.pk}:{row.version}" for row in ticked],
    }
    return client.post(f"/corpora/{corpus.pk}/rows/?{query}", body | fields, follow=True)


def bulk_confirmed(client, corpus, query="", **fields):
    return bulk(client, corpus, query, **fields, **answer_on(bulk(client, corpus, query, **fields)))


def test_rows_are_searched_and_filtered(team, corpus):
    team.corpus([("", "100% 无标签")], split="test")
    client = team.client("viewer")
    assert shown(client, corpus, q="钥匙") == [REGISTERS[5][1]]
    assert shown(client, corpus, label="=文言") == [text for _, text in REGISTERS[:3]]
    assert [shown(client, corpus, **query) for query in ({"label": "="}, {"split": "test"}, {"q": "%"})] == [
        ["100% 无标签"]
    ] * 3


def test_the_charts_show_balance_and_lengths(team):
    corpus = team.corpus([("a", "一"), ("a", "一二三四"), ("b", "一二三四五")])
    team.corpus([("b", "六"), ("b", "七")], split="test")
    page = soup(team.client().get(corpus.get_absolute_url()))
    assert texts(page, "#balance .bar-name, #balance .number") == ["b", "1 + 2", "a", "2 + 0"]
    assert texts(page, "#lengths .bar-name, #lengths .number") == ["1–1", "3", "2–3", "0", "4–7", "2"]


def test_paging_reaches_every_row_once_in_both_directions(team):
    corpus, client = team.corpus(topics(130)), team.client()
    for query, button, order in (("", "Next", 1), ("?last=1", "Previous", -1)):
        pages = []
        while query is not None:
            page = soup(client.get(corpus.get_absolute_url() + query))
            pages.append(texts(page, ".rows a"))
            query = link["href"] if (link := page.find("a", string=button)) else None
        assert [text for each in pages[::order] for text in each] == [text for _, text in rows_of(corpus)]


def test_a_large_corpus_takes_no_more_queries_than_a_small_one(team, corpus):
    client, counts = team.client(), []
    for each in (corpus, team.corpus(topics(2_000, classes=4), name="Large")):
        with CaptureQueriesContext(connection) as queries:
            client.get(each.get_absolute_url())
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_row_is_added_and_edited(team, corpus):
    team.client().post(
        f"/corpora/{corpus.pk}/rows/new/", {"text": " 新的一行\r\n第二行 ", "split": "test", "version": 1}
    )
    edit(team.client(), corpus.rows.first(), text="改", label="其他")
    assert rows_of(corpus) == [("其他", "改"), *REGISTERS[1:], ("", "新的一行\n第二行")]


def test_changing_only_the_label_keeps_every_character_of_the_other_fields(team, corpus):
    kept = {"title": "第一回\n灵根育孕", "source": " 甲\r乙", "text": "\u3000\u3000诗曰\r\n混沌未分"}
    corpus.rows.update(**kept)
    row, client = corpus.rows.first(), team.client()
    address = f"/corpora/{corpus.pk}/rows/{row.pk}/"
    page = soup(client.get(address))
    assert [box["name"] for box in page.select("textarea")] == ["text", "title", "source"]
    submitted(client, page, "form.form", address, label="new", title="第一回\r\n灵根育孕", source="甲\r\n乙")
    assert corpus.rows.values("label__name", *kept).get(pk=row.pk) == kept | {"label__name": "new"}


def test_the_second_of_two_edits_sees_the_first_before_replacing_it(team, corpus):
    row = corpus.rows.first()
    edit(team.client("owner"), row, text="先改的")
    page = soup(edit(team.client(), row, text="后改的"))
    assert rows_of(corpus)[0][1] == "先改的"
    assert (texts(page, "#stored .painting"), texts(page, "textarea")) == (["先改的"], ["后改的"])
    edit(team.client(), row, text="后改的", version=page.select_one("[name=version]")["value"])
    assert rows_of(corpus)[0][1] == "后改的"


def test_a_bulk_change_and_an_edit_do_not_overwrite_each_other(team, corpus):
    first, second = corpus.rows.order_by("pk")[:2]
    bulk(team.client("owner"), corpus, ticked=[first], action="relabel", new_label="甲")
    assert "Someone else changed" in edit(team.client(), first, text="改").text
    assert (
        "Someone else changed" in bulk(team.client(), corpus, ticked=[first, second], action="unlabel").text
    )
    assert rows_of(corpus) == [("甲", CLASSICAL), *REGISTERS[1:]]


def test_a_change_to_every_matching_row_asks_first_and_keeps_to_the_filter(team, corpus):
    client = team.client()
    assert texts(soup(bulk(client, corpus, "label==白话", action="delete")), ".figures dd") == ["3"]
    assert rows_of(corpus) == REGISTERS
    bulk_confirmed(client, corpus, "split=nonsense", action="delete")
    bulk_confirmed(client, corpus, "label==白话", action="delete")
    bulk_confirmed(client, corpus, "q=山中", action="test")
    assert list(corpus.rows.values_list(LABEL_NAME, "split").order_by("pk")) == [
        ("文言", "train"),
        ("文言", "test"),
        ("文言", "train"),
    ]


def test_a_confirmation_does_not_reach_rows_that_arrived_after_the_question(team, corpus):
    answer = soup(bulk(team.client(), corpus, action="delete")).select_one("[name=confirmed]")["value"]
    team.corpus([("文言", "后来者")])
    assert texts(soup(bulk(team.client(), corpus, action="delete", confirmed=answer)), ".figures dd") == ["7"]
    assert corpus.rows.count() == 7


def test_an_edit_of_a_deleted_row_keeps_what_was_typed(team, corpus):
    row = corpus.rows.first()
    bulk_confirmed(team.client("owner"), corpus, ticked=[row], action="delete")
    page = soup(edit(team.client(), row, text="白写了"))
    assert texts(page, "textarea") == ["白写了"]
    assert page.select_one("form.form")["action"].startswith(f"/corpora/{corpus.pk}/rows/new/")


def test_a_conflict_keeps_their_label_when_only_the_text_was_changed(team, corpus):
    client, row = team.client(), corpus.rows.first()
    address = f"/corpora/{corpus.pk}/rows/{row.pk}/"
    opened = soup(client.get(address))
    edit(team.client("owner"), row, label="白话")
    conflict = soup(submitted(client, opened, "form.form", address, text="改过的"))
    assert rows_of(corpus)[0] == ("白话", CLASSICAL)
    submitted(client, conflict, "form.form", address)
    assert rows_of(corpus)[0] == ("白话", "改过的")


def test_a_refused_bulk_change_keeps_the_ticks_and_the_label(team, corpus, limit):
    limit(classes=2)
    ticked = list(corpus.rows[:2])
    page = soup(bulk(team.client(), corpus, ticked=ticked, action="relabel", new_label="第三"))
    assert "more than 2 different labels" in texts(page, "[role=alert][autofocus]")[0]
    assert [box["value"] for box in page.select("[name=ticked][checked]")] == [f"{r.pk}:1" for r in ticked]
    assert page.select_one("[name=new_label]")["value"] == "第三"


def test_a_line_break_in_a_label_becomes_a_space(team):
    assert rows_of(team.corpus([('"文\n言"', CLASSICAL)])) == [("文 言", CLASSICAL)]


def test_giving_a_label_anothers_name_merges_them(team, corpus):
    confirmed(team.client(), f"/corpora/{corpus.pk}/labels/", {"old": "文言", "new": "白话"})
    assert {label for label, _ in rows_of(corpus)} == {"白话"}


def test_a_label_past_the_class_limit_is_refused(team, corpus, limit):
    limit(classes=2)
    assert "more than 2 different labels" in edit(team.client(), corpus.rows.first(), label="第三").text
    assert rows_of(corpus) == REGISTERS


def test_deleting_asks_first_says_what_goes_and_leaves_nothing(team, django_capture_on_commit_callbacks):
    client, corpus = team.client("owner"), team.corpus()
    team.corpus(name="Other")
    imports.begin(team.project, user=team.owner, sources=[pasted_source("a\tb", "rows")], corpus=None)
    assert texts(soup(client.post(f"/corpora/{corpus.pk}/delete/")), ".figures div") == [
        "Rows6",
        "Imports1",
        "Label reviews0",
    ]
    confirmed(client, f"/corpora/{corpus.pk}/delete/")
    assert (Corpus.objects.count(), Row.objects.count()) == (1, 6)
    assert texts(soup(client.get(f"/projects/{team.project.pk}/delete/")), ".figures div")[:2] == [
        "Corpora1",
        "Rows6",
    ]
    with django_capture_on_commit_callbacks(execute=True):
        confirmed(client, f"/projects/{team.project.pk}/delete/")
    assert [kind.objects.count() for kind in (Project, Row, StoredFile)] == [0, 0, 0]


@pytest.mark.parametrize(("name", "extension"), [("csv", "csv"), ("xlsx", "xlsx"), ("jsonl", "jsonl")])
def test_an_export_imports_again_to_the_same_rows(team, corpus, name, extension):
    team.corpus([("007", "=1+1"), ("", "'引号，与 逗号,")])
    response = team.client("viewer").get(f"/corpora/{corpus.pk}/export/{name}/")
    content = response.getvalue()
    records = [
        row for row in read([Source(response.filename, lambda: BytesIO(content))]) if isinstance(row, Record)
    ]
    assert response.filename == f"Texts.{extension}"
    assert [(row.label, row.text) for row in records] == rows_of(corpus)


def test_an_export_keeps_to_the_filter_and_fasttext_says_what_it_loses(team, corpus):
    page = soup(team.client().get(corpus.get_absolute_url(), {"q": "客自"}))
    assert "keep no other columns" in page.get_text()
    assert (
        team.client().get(page.find("a", string="fastText")["href"]).getvalue().decode()
        == f"__label__文言 {CLASSICAL}\n"
    )


@pytest.mark.parametrize("key", samples.NAMES)
def test_a_sample_loads_in_one_click_with_rows_to_train_and_to_test(team, key):
    team.client().post(f"/projects/{team.project.pk}/sample/", {"sample": key})
    labels = row_counts.RowTotals(team.project.corpora.get()).labels
    assert [each.rows for each in labels] == [40, 40]
    assert all(each.test and each.train >= 25 for each in labels)
