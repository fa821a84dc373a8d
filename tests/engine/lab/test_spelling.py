import math
from itertools import product
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from classifier.engine.lab.error_model import likeliest_edits
from classifier.engine.lab.letter_model import LetterModel
from classifier.engine.lab.near_words import DeletionIndex
from classifier.engine.lab.spelling import Speller
from classifier.models import LabModel
from classifier.services.lab.lab_files import built_in_speller
from tests.pages import soup, table_rows, texts
from tests.processes import manage
from tests.workers import ran

WORDS = st.text("abcde", min_size=1, max_size=10)


def corrected(text):
    return "".join(token.corrected for token in built_in_speller().correct(text))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("thr", "the"),
        ("Tomorow, thr freind's fotograf! Becuase", "Tomorrow, the friend's photograph! Because"),
        ("THR LIBARY", "THE LIBRARY"),
        ("it isn’tt 很好enuff。", "it isn’t 很好enough。"),
    ],
)
def test_a_misspelling_is_corrected_with_its_case_and_punctuation(typed, meant):
    assert corrected(typed) == meant


def test_known_words_addresses_and_other_scripts_are_left_alone():
    text = "Form thy  x86 3rd https://exmaple.org/thr thr@exmaple.org 学而 привет qqqqqqqzzzzzz\n"
    assert corrected(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "I like basketball and pizza. I watch TV in Beijing on my laptop",
        "She emailed a selfie from her smartphone, and blogged about the podcast.",
        "Xiaoming met Mr. Thr and Wang Fei at the HSK exam, with an iPadd from THR.",
        "Liu came. Yiwu is far. Wenbai is a site. Zhuge Liang waited.",
        "We ate jiaozi and xiaolongbao.",
    ],
)
def test_todays_words_names_and_acronyms_stay(text):
    assert corrected(text) == text


def test_the_word_as_typed_is_a_candidate_and_wins_when_no_slip_is_likely():
    speller = Speller({"basketful": 1, "tall": 50, "ball": 50, "the": 900})
    kept, unlikely = speller.candidates("basketball")[:2]
    assert (kept.word, kept.edits, unlikely.word) == ("basketball", [], "basketful")
    assert [each.word for each in speller.candidates("thr")[:2]] == ["the", "thr"]
    assert sum(each.share for each in speller.candidates("thr")) == pytest.approx(1)


def test_the_letter_model_is_a_distribution_that_prefers_what_it_saw():
    model = LetterModel(["abab", "abba", "baab"])
    assert model.bits("abab") > model.bits("aaaa") > model.bits("zzzz")
    shorter_words = ("".join(word) for length in range(3) for word in product(ascii_lowercase, repeat=length))
    assert 0 < sum(2 ** model.bits(word) for word in shorter_words) < 1


@given(WORDS, WORDS)
def test_the_edits_multiply_to_the_probability(word, typed):
    bits, edits = likeliest_edits(word, typed)
    if math.isfinite(bits):
        assert 2**bits == pytest.approx(
            math.prod(edit.edit_type.probability for edit in edits), rel=1e-9, abs=0
        )
        assert len(typed) - len(word) == sum(len(edit.typed) - len(edit.meant) for edit in edits)
    assert (bits == 0) == (word == typed)


@given(st.lists(WORDS, min_size=1, max_size=30), st.data())
def test_the_index_finds_every_word_within_two_edits(words, data):
    typed = data.draw(st.sampled_from(words))
    for _ in range(2):
        place = data.draw(st.integers(0, len(typed)))
        typed = (
            typed[:place]
            + data.draw(st.text("abx", max_size=1))
            + typed[place + data.draw(st.integers(0, 1)) :]
        )
    near = {place for place, word in enumerate(words) if OSA.distance(word, typed) <= 2}
    assert near <= set(DeletionIndex(words, 2).near(typed).tolist())


def test_the_page_shows_both_probabilities_and_the_edits(client):
    page = soup(client.post("/lab/spelling/", {"text": "<b>Thr</b>"}))
    speller = built_in_speller()
    word, _, prior, typing, edits = table_rows(page, ".working")[0]
    assert texts(page, "#corrected") == ["<b>The</b>"]
    assert (word, typing) == ("the", "3 × 10−6")
    assert edits.startswith("e → r the next key")
    expected = (speller.counts["the"] + 1) / (speller.total + len(speller.counts))
    assert float(prior.split()[0]) == pytest.approx(expected, rel=1e-5)
    assert (
        "at character 3 has 10,000 letters"
        in client.post("/lab/spelling/", {"text": "a " + "b" * 10_000}).text
    )


def test_a_projects_corpus_can_supply_the_counts_for_its_members(team):
    corpus = team.corpus([("de", "Das Mädchen liest."), ("de", "Ein Mädchen singt.")])
    team.client().post("/lab/spelling/new/", {"corpus": corpus.pk})
    made = LabModel.objects.get()
    ran(made.jobs.get())
    asked = {"text": "Madchen", "counts": made.pk}
    assert texts(soup(team.client("viewer").post("/lab/spelling/", asked)), "#corrected") == ["Mädchen"]
    assert "Mädchen" not in team.client("stranger").post("/lab/spelling/", asked).text
    for who in ("viewer", "stranger"):
        team.client(who).post("/lab/spelling/new/", {"corpus": corpus.pk})
    assert LabModel.objects.count() == 1


def test_the_command_answers_line_for_line(tmp_path):
    done = manage("spell", stdin=f"thr\r\n\n{'a' * 10_000}\nBecuase\n".encode())
    assert done.stdout.splitlines() == ["the", "", "a" * 10_000, "Because"]
    assert (done.returncode, done.stderr[:7]) == (1, "Line 3:")
    (tmp_path / "words.txt").write_text("Thy zebra, thy quagga")
    assert manage("spell", "--corpus", tmp_path / "words.txt", stdin=b"thr\nkwaga").stdout == "thy\nquagga\n"
