import pytest

from classifier.engine.evaluation.folds import FoldConfig
from classifier.formats import ReadOptions, pasted_source
from classifier.models import SharedRow, Split
from classifier.services.corpora import kept_columns, labels, row_counts, rows, splitting
from classifier.services.imports import imports, undoing
from classifier.services.imports.storing import ImportParams
from tests.pages import answer_on, soup, texts
from tests.teams import relabel

TEXTS = [f"这是第{number}行。" for number in range(10)]


def imported(team, table, **choices):
    sources = [pasted_source("\n".join(map("\t".join, table)), "rows.tsv")]
    import_, _ = imports.import_now(
        team.project,
        user=team.owner,
        corpus_name="Texts",
        sources=sources,
        options=ReadOptions(),
        params=ImportParams(**choices),
    )
    return import_


@pytest.fixture
def first(team):
    lines = [("甲", text, "旧题", "旧书", "南") for text in TEXTS]
    return imported(team, [("label", "text", "title", "source", "city"), *lines])


def later(team, chosen=TEXTS, **choices):
    lines = [("甲", text, f"新{text}", text[3]) for text in chosen]
    return imported(team, [("label", "text", "source", "shop"), *lines], **choices)


def row_of(import_, number):
    return import_.corpus.rows.filter(text=TEXTS[number])


def edit(team, import_, number, **fields):
    row = row_of(import_, number).get()
    address = f"corpora/{row.corpus_id}/rows/{row.pk}"
    assert team.api().send("patch", address, {"version": row.version, **fields}).status_code == 200


def undone_on_the_page(team, import_, **ticked):
    client, address = team.client("owner"), f"/imports/{import_.pk}/undo/"
    answer = client.post(address, answer_on(client.get(address)) | ticked, follow=True)
    assert row_counts.stored(import_.corpus) == row_counts.count(import_.corpus.rows)
    return " ".join(texts(soup(answer), "main"))


def test_edited_and_labelled_rows_stay_and_the_page_says_what_went(team, first):
    edit(team, first, 0, title="同事的")
    relabel(row_of(first, 1), "乙", user=team.owner)
    later(team, TEXTS[7:])
    said = undone_on_the_page(team, first)
    assert "Rows removed: 5. Rows kept, because someone had edited or labelled them: 2." in said
    assert "which now belong to a later import: 3." in said
    assert sorted(first.corpus.rows.values_list("text", flat=True)) == TEXTS[:2] + TEXTS[7:]
    assert row_of(first, 0).get().columns == {"city": "南"}
    assert kept_columns.names_of(first.corpus) == ["city", "shop"]


def test_edited_rows_go_too_if_the_box_is_ticked(team, first):
    edit(team, first, 0, title="同事的")
    said = undone_on_the_page(team, first, with_option="on")
    assert "Rows removed: 10. Someone had edited or labelled 1 of them." in said
    assert not first.corpus.rows.exists()


def test_a_tick_is_not_carried_to_a_question_that_is_asked_again(team, first):
    client, address = team.client("owner"), f"/imports/{first.pk}/undo/"
    edit(team, first, 0, title="同事的")
    answer = answer_on(client.get(address)) | {"with_option": "on"}
    edit(team, first, 1, title="同事的")
    fields = soup(client.post(address, answer)).select("[name=with_option]")
    assert [(field["type"], field.has_attr("checked")) for field in fields] == [("checkbox", False)]
    assert first.corpus.rows.count() == 10


def test_a_rename_a_split_a_models_label_and_an_unchanged_save_are_not_edits(team, first):
    corpus, user = first.corpus, team.owner
    labels.rename(corpus, user=user, old="甲", new="乙")
    assert splitting.set_aside(corpus, user=user, config=FoldConfig())
    rows.set_model_label(
        corpus, corpus.rows.filter(text__in=TEXTS[:2]), labels.named(corpus, "丙").pk, model="Model"
    )
    rows.set_label(corpus, row_of(first, 1), None, labeller=None)
    edit(team, first, 2, title="旧题")
    undoing.undo(first, user=user)
    assert not corpus.rows.exists()


def test_a_row_that_passes_on_takes_the_later_imports_values_but_for_a_persons(team, first):
    corpus = first.corpus
    second = later(team, TEXTS[::-1], split="test")
    edit(team, first, 1, source="同事的", label="乙")
    edit(team, first, 2, columns={"note": "同事的"})
    rows.move(corpus, row_of(first, 3), user=team.owner, split=Split.TRAIN)
    rows.set_model_label(corpus, row_of(first, 4), labels.named(corpus, "丙").pk, model="Model")
    relabel(row_of(first, 5), "乙", user=team.owner)
    row_of(first, 5).update(was_picked=True)
    undoing.undo(first, user=team.owner, remove_edited=True)
    found = [
        (row.label_name, row.split, row.title, row.source, row.columns) for row in corpus.rows.order_by("pk")
    ]
    assert found[:6] == [
        ("甲", "test", "", f"新{TEXTS[0]}", {"shop": "0"}),
        ("乙", "test", "", "同事的", {"shop": "1"}),
        ("甲", "test", "", f"新{TEXTS[2]}", {"note": "同事的"}),
        ("甲", "train", "", f"新{TEXTS[3]}", {"shop": "3"}),
        ("丙", "model", "", f"新{TEXTS[4]}", {"shop": "4"}),
        ("乙", "train", "", f"新{TEXTS[5]}", {"shop": "5"}),
    ]
    assert kept_columns.names_of(corpus) == ["note", "shop"]
    assert row_counts.stored(corpus) == row_counts.count(corpus.rows)
    assert undoing.undo(second, user=team.owner).edited == corpus.rows.count() == 4


def test_a_row_passes_to_each_later_import_in_turn_and_keeps_its_version_if_it_stays_the_same(team):
    first, second, _third = later(team), later(team), later(team, TEXTS[:1], split="test")
    undoing.undo(first, user=team.owner)
    assert list(first.corpus.rows.values_list("split", "version")) == [("train", 1)] * 10
    undoing.undo(second, user=team.owner)
    assert list(first.corpus.rows.values_list("split", "version")) == [("test", 2)]


def test_a_row_of_which_the_later_import_has_only_the_id_stays_as_it_is(team, first):
    later(team, TEXTS[:1], split="test")
    SharedRow.objects.update(split="", source="", cells=None)
    undoing.undo(first, user=team.owner)
    found = first.corpus.rows.order_by("pk").values_list("text", "split", "source")
    assert list(found) == [(text, "train", "旧书") for text in TEXTS[:1]]
