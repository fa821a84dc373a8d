"""Importing and exporting the rows of a multi-label corpus."""

import json
from io import BytesIO
from unittest import mock

import pytest

from classifier.common.errors import InputError
from classifier.formats import ReadOptions, Source, pasted_source
from classifier.formats.registry import EXPORTS
from classifier.services.corpora import conversion, corpora, labels
from classifier.services.imports import imports, storing, undoing
from classifier.services.imports.storing import ImportParams
from tests.label_set_corpora import REVIEWS, add, corpus_of, sets_in
from tests.labelling import run_jobs

SETS = [names for names, _text in REVIEWS]


def source_of(examples):
    lines = [json.dumps({"labels": names, "text": text}, ensure_ascii=False) for names, text in examples]
    return pasted_source("\n".join(lines), "rows.jsonl")


def imported(team, source, name="Reviews", multi_label=None, **choices):
    import_, _log = imports.import_now(
        team.project,
        user=team.owner,
        corpus_name=name,
        sources=[source],
        options=ReadOptions(multi_label=multi_label),
        params=ImportParams(**choices),
    )
    import_.corpus.refresh_from_db()
    return import_


@pytest.mark.parametrize("is_there", [False, True])
def test_a_new_or_empty_corpus_takes_the_kind_of_its_first_import(team, is_there):
    if is_there:
        corpora.create_corpus(team.project, user=team.owner, name="Reviews")
    corpus = imported(team, source_of(REVIEWS), multi_label=True).corpus
    assert (corpus.is_multi_label, sets_in(corpus)) == (True, SETS)


def test_a_corpus_with_rows_refuses_the_other_kind(team):
    multi, single = corpus_of(team), team.corpus()
    with pytest.raises(InputError, match="“Texts” has one label a row"):
        imported(team, source_of(REVIEWS), "Texts", multi_label=True)
    with pytest.raises(InputError, match="“Reviews” is a multi-label corpus"):
        imported(team, pasted_source("label\ttext\n口味\t好吃", "rows.tsv"), multi_label=False)
    assert (sets_in(multi), single.imports.count(), multi.imports.count()) == (SETS, 1, 0)


def test_a_stored_class_that_looks_like_a_list_gets_its_further_rows(team):
    corpus = team.corpus([("口味", "好吃")])
    labels.rename(corpus, user=team.owner, old="口味", new="['口味']")
    imported(team, pasted_source("label\ttext\n['口味']\t太咸", "rows.tsv"), "Texts")
    assert sets_in(corpus) == [("['口味']",)] * 2


def test_duplicates_and_conflicts_compare_whole_sets_and_an_undo_takes_back_the_rest(team):
    corpus = corpus_of(team)
    again = [
        (["配送", "口味"], "菜很香，送得也快"),  # a duplicate
        (None, "今天下雨"),  # which tells nothing new
        ([], "汤太咸了"),  # a conflict
        ([], "还没吃"),  # its first label set
        (["包装", "口味"], "盒子破了"),
    ]
    import_ = imported(team, source_of(again), conflicts="first")
    assert sets_in(corpus) == [*SETS, (), ("包装", "口味")]
    undoing.undo(import_, user=team.owner)
    assert sets_in(corpus) == SETS


def test_a_merge_while_rows_are_stored_reaches_their_sets(team):
    corpus, store = corpus_of(team), storing._store_hidden

    def store_and_merge(*arguments):
        hidden = store(*arguments)
        labels.rename(corpus, user=team.owner, old="价格", new="口味")
        return hidden

    with mock.patch.object(storing, "_store_hidden", store_and_merge):
        imported(team, source_of([(["价格", "包装"], "盒子破了"), (["价格", "口味"], "又贵又咸")]))
    assert sets_in(corpus)[-2:] == [("包装", "口味"), ("口味",)]


def test_an_import_that_was_previewed_before_a_conversion_still_goes_in(team):
    corpus = team.corpus([("口味", "好吃")])
    source = pasted_source("label\ttext\n口味\t好吃\n配送\t很快", "rows.tsv")
    import_ = imports.begin(team.project, user=team.owner, sources=[source], corpus=corpus)
    run_jobs()
    conversion.make_multi_label(corpus, user=team.owner, splits={})
    imports.confirm(import_, user=team.owner, params=ImportParams(), corpus_name="", shown={})
    run_jobs()
    assert sets_in(corpus) == [("口味",), ("配送",)]


@pytest.mark.parametrize("key", [key for key, export in EXPORTS.items() if export.keeps_marks])
def test_an_export_reads_back_to_the_same_rows(team, key):
    corpus = corpus_of(team, [*REVIEWS, (("Law, Order", "口味"), "名字里有逗号")])
    add(team, corpus, [((), "模型说都不是"), (("价格", "口味"), "模型标的")], split="model", labeller="M v1")
    content = team.client().get(f"/corpora/{corpus.pk}/export/{key}/").getvalue()
    source = Source(f"rows.{EXPORTS[key].extension}", lambda: BytesIO(content))
    copy = imported(team, source, "Copy", multi_label=True).corpus
    assert sets_in(copy) == sets_in(corpus)
    assert sets_in(copy, split="model") == [(), ("价格", "口味")]


def test_an_export_that_cannot_mark_a_models_labels_leaves_them_out(team):
    corpus = corpus_of(team, REVIEWS[:1])
    add(team, corpus, [(("价格",), "模型标的")], split="model")
    content = team.client().get(f"/corpora/{corpus.pk}/export/fasttext/").getvalue().decode()
    assert "__label__口味 __label__配送" in content
    assert "价格" not in content
