import io
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from classifier.models import BatchFile, Job, StoredFile
from tests.pages import soup, table_rows, texts
from tests.samples import CLASSICAL, VERNACULAR, zipped
from tests.workers import finished

TABLE = f"原句,译文\n{CLASSICAL},{VERNACULAR}\n{VERNACULAR},{CLASSICAL}\n"


def step(team, address, fields):
    target = team.client().post(address, fields)["Location"]
    finished(Job.objects.first())
    return soup(team.client().get(target))


def uploaded(team, name, content):
    page = step(
        team,
        f"/projects/{team.project.pk}/files/",
        {"file": SimpleUploadedFile(name, content), "model": "default"},
    )
    return page, BatchFile.objects.first().get_absolute_url()


def test_a_table_is_previewed_corrected_classified_filtered_and_deleted(worker, team):
    _, address = uploaded(team, "表.csv", TABLE.encode("gbk"))
    step(team, f"{address}read/", {"header": "True"})
    page = step(team, f"{address}read/", {"header": "True", "text_column": "译文"})
    assert texts(page, "#preview th") == ["原句", "译文 Text column"]
    assert table_rows(page, "#preview")[0] == [CLASSICAL, VERNACULAR]

    def result(**choices):
        figures = texts(step(team, address, choices), "#outcome dd")
        return figures, team.client("viewer").get(f"{address}download/").getvalue().decode(
            "utf-8-sig"
        ).splitlines()

    figures, lines = result()
    assert (figures, [line.split(",")[2] for line in lines]) == (["2", "0"], ["wenbai_label", "白话", "文言"])
    assert result(keep="文言", bare="on") == (["2", "0", "1"], TABLE.splitlines()[::2])
    assert StoredFile.objects.count() == 2
    team.client().post(f"{address}delete/", {"confirmed": ""})
    assert not StoredFile.objects.exists()


def test_a_zip_comes_back_as_a_zip_and_a_bad_file_is_explained(worker, team):
    _, address = uploaded(
        team, "all.zip", zipped({"a/x.csv": f"text\n{CLASSICAL}", "y.jsonl": '{"text": "之"}'})
    )
    step(team, address, {})
    archive = zipfile.ZipFile(io.BytesIO(team.client().get(f"{address}download/").getvalue()))
    assert archive.namelist() == ["a/x.csv", "y.jsonl"]
    page, _ = uploaded(team, "a.pdf", b"%PDF-1.7")
    assert "not a kind of file" in texts(page, "#preview .problem")[0]
