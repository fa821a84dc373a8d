from classifier.formats import pasted_source
from classifier.services.batch import batch_files
from classifier.services.cards import keys
from classifier.workflows.annotating.annotations import AnnotationParams
from tests.labelling import labelling_of
from tests.pages import press, soup, submitted, table_rows, texts
from tests.samples import REGISTERS
from tests.workers import ran


def test_a_label_that_is_nearly_a_class_is_questioned_once(team):
    corpus, client = labelling_of(team).corpus, team.client()
    page = soup(client.get(f"/corpora/{corpus.pk}/labelling/"))
    page = soup(submitted(client, page, ".other-label", typed="差評"))
    assert "“差評” is nearly “差评”" in texts(page, "#alerts")[0]
    assert not corpus.rows.exclude(label=None).exists()
    page = soup(submitted(client, page, ".other-label"))
    assert texts(page, ".class-keys button") == ["1好评", "2差评", "3差評"]


def test_only_an_owner_sets_the_overlap_and_a_colleague_s_classes_are_not_lost(team):
    corpus = labelling_of(team).corpus
    address, owner, editor = f"/corpora/{corpus.pk}/classes/", team.client("owner"), team.client()
    old = soup(editor.get(address))
    submitted(owner, soup(owner.get(address)), "#classes", address, overlap=20, **{"form-2-label": "中评"})
    assert "just changed the classes" in submitted(editor, old, "#classes", address).text
    submitted(editor, soup(editor.get(address)), "#classes", address, overlap=0, **{"form-0-key": "g"})
    corpus.labelling.refresh_from_db()
    assert (corpus.labelling.overlap, [label.key for label in keys.classes_of(corpus)]) == (
        20,
        ["G", "2", "3"],
    )
    assert (
        "two classes"
        in submitted(editor, soup(editor.get(address)), "#classes", address, **{"form-0-key": "2"}).text
    )


def test_a_checked_sample_gives_the_precision_of_what_was_kept_and_the_shares(team):
    lines = "正文,书\n" + "".join(f"{text},甲\n,\n" for _, text in REGISTERS[:2] * 6 + REGISTERS[-2:] * 6)
    truth, client, api = {text: label for label, text in REGISTERS}, team.client(), team.api()
    file = batch_files.begin(
        team.project, user=team.owner, source=pasted_source(lines, "a.csv"), model_key="default"
    )
    ran(file.jobs.get())
    ran(batch_files.start(file, user=team.owner, params=AnnotationParams(keep="文言")))
    assert "no estimate" in client.get(file.get_absolute_url()).text
    address = f"/files/{file.pk}/sample/"
    page = soup(client.get(address))
    for label in ("文言", "文言", "", "文言", "–"):
        page = soup(
            submitted(client, page, ".keys", address, class_name=label, decision="" if label else "skipped")
        )
    assert "3 are “文言”: a precision of 75.0% (30.1% to 95.4%)" in texts(page, "#findings")[0]
    sample = api.get(f"files/{file.pk}/sample").json()["items"]
    assert len(sample) == 24
    for row in sample:
        assert (
            api.send("put", f"files/{file.pk}/sample/{row['id']}", {"label": truth[row["text"]]}).status_code
            == 204
        )
    assert table_rows(soup(client.get(address)), "#table-shares")[0] == ["文言", "50.0", "50.0", "50.0", "24"]
    ran(batch_files.start(file, user=team.owner, params=AnnotationParams()))
    assert api.get(f"files/{file.pk}/estimates").json()["estimates"][1]["value"] == "甲"


def test_two_people_check_different_rows_of_a_sample(team):
    lines = pasted_source("\n".join(text for _, text in REGISTERS[:2]), "a.txt")
    file = batch_files.begin(team.project, user=team.owner, source=lines, model_key="default")
    ran(file.jobs.get())
    ran(batch_files.start(file, user=team.owner, params=AnnotationParams()))
    address, one, other = f"/files/{file.pk}/sample/", team.client("owner"), team.client()
    first, second = soup(one.get(address)), soup(other.get(address))
    assert texts(first, ".painting") != texts(second, ".painting")
    after = press(one, first, "1")
    assert after.select("#held")
    assert "Rows checked: 2" in press(other, second, "N").text
    assert texts(press(one, after, "U"), ".painting") == texts(first, ".painting")
