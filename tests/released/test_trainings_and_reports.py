"""The models, reports, jobs and activity of earlier releases, restored into the tests' own database."""

import base64
import io
import json
import zipfile
from pathlib import Path

import pytest
from django.contrib.auth.models import User

from classifier.common.messages import Message
from classifier.models import Activity, Job, Report, TrainedModel, WordList
from classifier.services.accounts import tokens
from classifier.services.db import backups
from classifier.services.job_kinds import kind_of
from classifier.services.jobs import jobs
from classifier.services.reports import reports
from classifier.services.trained_models import trained_models
from classifier.services.training import training
from tests.released.test_promises import as_far_as
from tests.teams import ApiClient
from tests.workers import ran

pytestmark = pytest.mark.django_db(transaction=True)
FOLDER = Path(__file__).parent


def restore(backup):
    """Restore the backup, and return an API client of its project's owner."""
    backups.restore_backup(backup, keep_a_copy=lambda: None)
    token = tokens.issue(User.objects.get(username="owner"), name="Test")
    return ApiClient(headers={"Authorization": f"Bearer {token}"})


def members_of(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def with_lists_and_a_queued_report(backup):
    """Return 0.1.0's backup, as if its two models had used word lists and a report had yet to run."""
    members = members_of(backup)
    layout = json.loads(members["wenbai-backup.json"])["tables"]
    tables = {}
    for name in ("trainedmodel", "storedfile", "filechunk", "job"):
        columns = layout[f"classifier_{name}"]["columns"]
        lines = members[f"classifier_{name}.jsonl"].splitlines()
        tables[name] = [dict(zip(columns, json.loads(line), strict=True)) for line in lines]

    def use_list(model, list_id, **words_by_kind):
        model["order"]["list_ids"] = [list_id]
        (file,) = (file for file in tables["storedfile"] if file["name"] == model["file"])
        (chunk,) = (chunk for chunk in tables["filechunk"] if chunk["file_id"] == file["id"])
        parts = members_of(io.BytesIO(base64.b64decode(chunk["data"])))
        header = json.loads(parts["wenbai.json"])
        header["recipe"]["features"] |= words_by_kind
        content = zipped(parts | {"wenbai.json": json.dumps(header)})
        file["size"] = len(content)
        chunk["data"] = base64.b64encode(content).decode()

    use_list(tables["trainedmodel"][0], 1, stopwords=["之"])  # The list has since been edited.
    use_list(tables["trainedmodel"][1], 99, keywords=["山", "海", "街"])  # The list has since been deleted.
    (report_job,) = (job for job in tables["job"] if job["id"] == 8)
    report_job |= {"status": "queued", "report_id": None}
    report_job["arguments"] |= {"subject": "fast", "folding": {"folds": 3, "seed": 0, "by_source": False}}
    for name, records in tables.items():
        members[f"classifier_{name}.jsonl"] = "".join(json.dumps([*row.values()]) + "\n" for row in records)
    return zipped(members)


def check_the_topics_model_and_report(api):
    """Both releases' backups hold these, beside a model and a report that rest on six rows."""
    accuracies = dict(TrainedModel.objects.values_list("name", "held_out_accuracy"))
    assert accuracies == {"Secret": None, "Topics": pytest.approx(90 / 93)}
    assert [Report.objects.get(pk=pk).is_sound for pk in (1, 2)] == [False, True]
    assert api.get("reports/2").json()["figures"]["shortcuts"][0]["baseline"] == pytest.approx(32 / 93)
    rows = [item["row"] for item in api.get("reports/2/rows?limit=100").json()["items"]]
    wrong = [row for row in rows if row["result"] == "wrong"]
    assert wrong
    assert all(row["favoured"] in [phrase["for"] for phrase in row["evidence"]] for row in wrong)


def features_after_training_again(name):
    stored = TrainedModel.objects.get(name=name)
    job = ran(training.retrain(stored, user=stored.author))
    return trained_models.load(job.model).recipe.features


def test_models_of_0_1_0_train_again_without_their_lists_and_its_queued_report_runs(tmp_path):
    backup = tmp_path / "backup.zip"
    backup.write_bytes(with_lists_and_a_queued_report(FOLDER / "0.1.0" / "backup.zip"))
    check_the_topics_model_and_report(restore(backup))
    assert len(reports.findings(ran(Job.objects.get(pk=8)).report).fold_accuracies) == 3
    WordList.objects.all().delete()
    assert features_after_training_again("Secret").stopwords == ("之",)
    assert features_after_training_again("Topics").keywords == ("山", "海", "街")


def test_models_and_reports_of_0_2_0_keep_their_sound_figures():
    check_the_topics_model_and_report(restore(FOLDER / "0.2.0" / "backup.zip"))


def test_work_that_was_under_way_in_0_2_0_reads_the_same_and_can_go_on():
    expected = json.loads((FOLDER / "under_way" / "expected.json").read_text("utf-8"))
    ids = expected["ids"]
    api = restore(FOLDER / "under_way" / "backup.zip")
    assert [str(Message.from_json(entry.message)) for entry in Activity.objects.all()] == expected["activity"]
    for path, reply in expected["replies"].items():
        if path.startswith(("reports/", "jobs/")):
            assert as_far_as(reply, api.get(path).json()) == reply, path

    # Picked rows, or too few rows, measured these.
    for name in ("picked model", "small model"):
        assert TrainedModel.objects.get(pk=ids[name]).held_out_accuracy is None
    for name in ("report", "cross-validation"):
        report = Report.objects.get(pk=ids[name])
        assert report.listed_accuracy is None
        assert reports.findings(report).picked_tested == 40

    failed = Job.objects.get(pk=ids["failed job"])
    assert "folds=5&by_source=True" in kind_of(failed).form_address(failed)
    jobs.retry(failed, kind_of(failed))
    assert ran(failed).attempt == 2
    assert "at least 5 different sources" in str(Message.from_json(failed.error))
