import pytest

from classifier.formats import read_words
from tests.formats.helpers import source, xlsx

WORDS = ["之", "于是", "云计算", "而已"]


def read(name, content):
    notices = []
    return read_words(source(name, content), on_notice=notices.append), notices


@pytest.mark.parametrize("name", ["a.txt", "a.dict", "a.csv"])
@pytest.mark.parametrize(
    "content",
    [
        "之 120\n于是 30\n云计算 5\n而已 2\n",
        "词语\t词频\n之\t120\n于是\t30\n云计算\t5\n而已\t2\n",
        "之,120\n于是,30\n云计算,5\n而已,2\n",
        "之：0.5%\n于是：0.3%\n云计算：0.1%\n而已：0.1%\n",
        "  120 之\n   30 于是\n    5 云计算\n    2 而已\n",
        "之 120 u\n于是\n云计算 nz\n而已 2\n",
        "之,于是,云计算,而已",
        "之，于是，\n云计算、而已\n",
        "之 于是 云计算 而已\n",
        "之/u\n于是/c\n云计算/n\n而已/y\n",
        "之;120\n于是;30\n云计算;5\n而已;2\n",
    ],
)
def test_only_the_words_are_taken_and_the_user_is_told(name, content):
    words, notices = read(name, content)
    assert words == WORDS
    assert len(notices) == 1


@pytest.mark.parametrize(
    "entries",
    [
        ["的", ",", "，也", "1", "1,000", "of course", "such a", "了"],
        ["学而时习之，不亦说乎", "己所不欲，勿施于人", "温故而知新"],
        ["windows 10", "iphone 12", "手机", "维生素 c"],
    ],
)
def test_entries_that_hold_commas_or_numbers_are_kept_whole(entries):
    assert read("a.txt", "\n".join(entries)) == (entries, [])


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.txt", "词频统计\n词 次数\n之 12\n， 9\n乎 3\n者 1", "之 ， 乎 者"),
        ("a.txt", "之\n乎\n者，也，矣\n焉\n哉", "之 乎 者 也 矣 焉 哉"),
        ("a.txt", '"之","乎","者"', "之 乎 者"),
        (
            "a.txt",
            "画蛇添足，守株待兔，亡羊补牢\n刻舟求剑，掩耳盗铃",
            "画蛇添足 守株待兔 亡羊补牢 刻舟求剑 掩耳盗铃",
        ),
        ("a.csv", "之,乎,者\n也,矣,焉\n哉,兮\n", "之 乎 者 也 矣 焉 哉 兮"),
        ("a.xlsx", xlsx(one=[["之", "乎", "者"]]), "之 乎 者"),
    ],
    ids=["title", "one-run", "quoted", "idioms", "ragged", "one-row"],
)
def test_less_regular_lists_give_their_words_too(name, content, words):
    assert read(name, content)[0] == words.split()
