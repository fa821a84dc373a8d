from classifier.services.job_kinds import JOB_KINDS
from classifier.services.jobs import heartbeat, jobs
from classifier.services.jobs.kind import JobKind
from tests.workers import ran


def test_a_new_kind_of_job_needs_only_its_declaration(team, monkeypatch):
    corpus, calls = team.corpus(), []

    def handle(run):
        with run.finishing():
            calls.append("ran")

    kind = JobKind(
        "new", "Doing something new", handle, lambda job: corpus, clean_up=lambda: calls.append("tidied")
    )
    monkeypatch.setitem(JOB_KINDS, kind.name, kind)
    job, client = jobs.submit(team.project, user=team.owner, kind=kind, title="It", cost=0), team.client()
    assert "Doing something new" in client.get(job.get_absolute_url()).text
    jobs.cancel(job)
    client.post(f"/jobs/{job.pk}/retry/")
    assert ran(job).status == "done"
    assert client.get(job.get_absolute_url())["Location"] == corpus.get_absolute_url()
    heartbeat.tidy(JOB_KINDS.values())
    assert calls == ["ran", "tidied"]
