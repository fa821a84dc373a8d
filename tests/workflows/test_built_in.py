import pytest
from opencc import OpenCC

from classifier.common.limits import DEFAULT_LIMITS
from classifier.engine.training.presets import CLASSIC, WENYAN
from classifier.engine.training.sampling import unpunctuated
from classifier.formats import ReadOptions, path_sources
from classifier.services.imports.reading import ReadLog
from classifier.services.reports.quick_reports import quick_report
from classifier.workflows import built_in
from tests.needs import shared_data
from tests.samples import PEACH_BLOSSOM, SCRAMBLED, VERNACULAR


@pytest.fixture(params=built_in.PATHS)
def model(request):
    return built_in.load(request.param)


@pytest.mark.parametrize(("label", "text"), [("文言", PEACH_BLOSSOM), ("白话", VERNACULAR)])
def test_simplified_traditional_and_unpunctuated_text_all_work(model, label, text):
    verdicts = model.classify([text, OpenCC("s2t").convert(text), *unpunctuated([text])])
    assert [(verdict.label.removeprefix("现代"), verdict.decided) for verdict in verdicts] == [
        (label, True)
    ] * 3


@pytest.mark.parametrize("text", ["", " \n", "1234567890", "🙂🎉", "。，！", "\ud800"])
def test_text_with_no_evidence_is_undecided(model, text):
    (verdict,) = model.classify([text])
    assert (verdict.label, verdict.decided, verdict.reason) == (None, False, "no_evidence")


def test_english_gets_no_class(model):
    (verdict,) = model.classify(["Plain English, nothing more."])
    reason = "other_language" if model.recipe.flag_junk else "no_evidence"
    assert (verdict.label, verdict.decided, verdict.reason) == (None, False, reason)


def test_scrambled_characters_are_flagged(model):
    (verdict,) = model.classify([SCRAMBLED])
    assert (verdict.decided, verdict.reason) == (False, "scrambled")


def test_the_choice_of_punctuation_is_not_evidence(model):
    plain, quoted = model.classify(["子曰 善哉 吾与点也", "子曰：“善哉！吾与点也。”"])
    assert plain.probabilities == pytest.approx(quoted.probabilities)


def test_the_files_were_built_from_todays_presets_and_fit_in_30_mb():
    assert [built_in.load(name).recipe for name in built_in.PATHS] == [WENYAN, WENYAN, CLASSIC]
    assert built_in.load("classic").counts.documents.tolist() == [100_000, 100_000]
    assert sum(path.stat().st_size for path in built_in.PATHS.values()) < 30_000_000


@pytest.mark.parametrize(("name", "target"), [("unseen-books", 0.990), ("independent", 0.988)])
def test_the_default_model_keeps_its_accuracy(name, target):
    sources = path_sources([shared_data(f"wenyan/dev/{name}.tsv")])
    records = ReadLog().test_examples(sources, ReadOptions(), DEFAULT_LIMITS)
    report = quick_report(built_in.load("default"), records, mapping={}, limits=DEFAULT_LIMITS)
    assert report.evaluation.accuracy >= target
