import pytest

import classifier
from classifier.engine.scoring import model_file
from classifier.engine.training.presets import recipes, train_best
from tests.samples import CANTONESE, CLASSICAL, GARBLED, JAPANESE, PEACH_BLOSSOM, VERNACULAR, topics

MISREADINGS = [
    ("utf-8", "gbk"),
    ("utf-8", "big5"),
    ("utf-8", "shift_jis"),
    ("utf-8", "cp1252"),
    ("utf-8", "utf-16-le"),
    ("gbk", "big5"),
    ("gbk", "latin-1"),
    ("gbk", "utf-8"),
]


@pytest.fixture(params=["default", "registers"])
def model(request):
    return classifier.load(request.param)


@pytest.mark.parametrize(("saved", "opened"), MISREADINGS)
def test_text_opened_in_the_wrong_encoding_is_garbled(model, saved, opened):
    texts = [text.encode(saved).decode(opened, "replace") for text in (CLASSICAL, VERNACULAR)]
    assert {(each.decided, each.reason) for each in model.classify_many(texts)} == {(False, "garbled")}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("锟斤拷锟斤拷锟斤拷", "garbled"),
        ("哈" * 12, "repetitive"),
        ("今天天气很好。" * 6, "repetitive"),
        (JAPANESE, "other_language"),
        ("東京都庁は新宿区に所在する。", "other_language"),
        ("내일은 도서관에서 공부할 겁니다.", "other_language"),
        ("The word 之 is the commonest particle in these books.", "other_language"),
    ],
)
def test_junk_is_undecided_with_its_own_reason(model, text, reason):
    verdict = model.classify(text)
    assert (verdict.decided, verdict.reason) == (False, reason)


@pytest.mark.parametrize(
    "text",
    [
        "我今天用 iPhone 和 Python 写了一个 demo",
        "他说了一句ありがとう，然后就转身走了。",
        "知之为知之，不知为不知，是知也。",
        "寻寻觅觅，冷冷清清，凄凄惨惨戚戚。",
        PEACH_BLOSSOM + CLASSICAL + PEACH_BLOSSOM,
        CANTONESE,
    ],
)
def test_real_text_with_foreign_words_or_refrains_is_judged(model, text):
    assert model.classify(text).reason in (None, "low_confidence")


def test_a_text_is_judged_alike_whatever_stands_beside_it(model):
    texts = [GARBLED, "", CLASSICAL, "哈" * 12, JAPANESE, VERNACULAR]
    assert [each.reason for each in model.classify_many(texts)] == [model.classify(t).reason for t in texts]


def test_a_junk_sentence_does_not_take_its_neighbours_class(model):
    pieces = model.split(f"{CLASSICAL}\n{GARBLED}\n{CLASSICAL}")
    assert [(each.decided, each.reason) for each in pieces] == [
        (True, None),
        (False, "garbled"),
        (True, None),
    ]


@pytest.mark.parametrize("preset", ["fast", "auto"])
@pytest.mark.parametrize("flag_junk", [False, True])
def test_the_checks_are_a_stored_setting(preset, flag_junk):
    rows = [*topics(60, classes=2), *[("english", f"the ship sails at {hour}") for hour in range(30)]]
    trained = train_best(rows, recipes(preset, {"flag_junk": True} if flag_junk else {}))
    (verdict,) = model_file.loads(model_file.dumps(trained)).classify(["the ship sails"])
    assert verdict.reason == ("other_language" if flag_junk else None)
