import pytest

from classifier.engine.study.concordance import Query, hits
from classifier.engine.study.passages import Passage
from classifier.engine.study.tokens import TokenCounter


def found(query, text, mode="either"):
    return [hit.text for hit in hits(Query(query, mode), [Passage(0, "序", 0), Passage(0, text, 1)])]


@pytest.mark.parametrize(
    ("query", "text", "hit"),
    [
        ("不亦", "有 朋 自 远方 来 ， 不 亦 乐 乎 ？", "不 亦"),
        ("乐乎？", "有 朋 自 远方 来 ， 不 亦 乐 乎 ？", "乐 乎 ？"),
        ("不亦", "不/d 亦/d 乐/a 乎/y", "不/d 亦"),
        ("不亦", "不(bù)亦(yì)乐(lè)乎(hū)", "不(bù)亦"),
        ("不 亦", "不亦乐乎", "不亦"),
        ("bù", "不(bù)亦(yì)乐(lè)乎(hū)", "bù"),
        ("高山", "髙山仰止", "髙山"),
        ("髙山", "志在高山", "高山"),
        ("陰德", "必有隂徳", "隂徳"),
        ("远为", "逺爲", "逺爲"),
    ],
)
def test_a_phrase_is_found_as_a_reader_sees_it(query, text, hit):
    assert found(query, text) == [hit]
    assert found(query, text, "exact") == ([hit] if hit == query else [])


def test_a_space_that_stands_for_punctuation_parts_a_phrase():
    assert found("之不", "学而时习之 不亦说乎 有朋自远方来") == []


def test_a_database_is_asked_for_variant_forms_too():
    assert any({"高", "髙"} <= set(spellings) for spellings in Query("高山").spellings())


@pytest.mark.parametrize(
    ("unit", "mode", "token"), [("characters", "either", "高"), ("words", "word", "高山")]
)
def test_hits_equal_the_counts_of_a_comparison(unit, mode, token):
    text = "我们看见髙山。他们看见高山。"
    counter = TokenCounter(unit)
    counter.add([0], [text])
    assert counter.table([0])[0, counter.tokens.index(token)] == len(found(token, text, mode)) == 2
