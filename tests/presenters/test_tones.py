from classifier.engine.documents.pieces import classify_document
from classifier.engine.training import presets
from classifier.presenters.classify.document_map import DocumentMap
from classifier.presenters.classify.evidence import Evidence
from classifier.presenters.reports.report_page import ReportPage
from classifier.presenters.tones import distinct_tones
from tests.reports import model_of, report_on

ANIMALS = "鼠牛虎兔龙蛇马羊"


def model_of_eight_classes():
    """Classes a and g, the first and the seventh, have the same usual tone."""
    rows = [(label, animal * 3) for label, animal in zip("abcdefgh", ANIMALS, strict=True)] * 3
    return presets.train_best(rows, presets.recipes("fast", {}), max_classes=8, on_stage=lambda stage: None)


def test_a_class_keeps_its_usual_tone_unless_a_more_important_one_has_it():
    assert distinct_tones([1, 0]) == {1: 1, 0: 0}
    assert distinct_tones([6, 0, 1]) == {6: 0, 0: 2, 1: 1}
    assert distinct_tones(range(7)) == {0: 0, 1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 0}


def test_the_classes_of_a_verdict_look_different():
    model = model_of_eight_classes()
    evidence = Evidence(model, "鼠鼠鼠，马马", prior=None, rule=model.recipe.rule)
    assert (evidence.favoured.label, evidence.runner_up.label) == ("a", "g")
    assert len({side.tone for side in evidence.sides}) == 4
    assert evidence.tone_of("g") == evidence.runner_up.tone


def test_the_classes_of_a_document_look_different():
    text = "鼠鼠鼠。马马马。鼠鼠鼠。"
    document = classify_document(model_of_eight_classes(), text, unit="sentence", neighbours=False)
    assert [(share.label, share.tone) for share in DocumentMap(document).shares] == [("a", 0), ("g", 1)]


def test_the_classes_of_a_wrong_row_in_a_report_look_different(team):
    rows = [
        (label, animal * times)
        for label, animal in zip("abcdefgh", ANIMALS, strict=True)
        for times in (3, 4, 5)
    ]
    model = model_of(team, team.corpus(rows))
    report = report_on(team, team.corpus([("g", "鼠鼠鼠鼠，马马")], split="test"), model.pk, "test")
    [case] = ReportPage(report).cases(report.rows.all())
    assert case.favoured == ("a", 0)
    assert case.truth == case.runner_up == ("g", 1)
    assert {(segment.text[0], segment.tone) for segment in case.segments if segment.tone is not None} == {
        ("鼠", 0),
        ("马", 1),
    }
