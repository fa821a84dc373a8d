"""Every operation in the API's description, as each kind of user."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test.client import MULTIPART_CONTENT

from classifier.api.routes import api
from classifier.models import TrainedModel
from tests.compositions import uploads
from tests.views.test_access import ANYONE, EDITOR, OWNER, ROLES, SIGNED_IN, VIEWER, expected

NAME, LIST = {"name": "x"}, {"name": "x", "kind": "keywords", "words": []}
LABELLING, LABEL = "corpora/{corpus_id}/labelling", {"row_id": 0, "version": 1, "label": "文言"}
# Operation: who may call it, and a body that it takes.
OPERATIONS = {
    "post classify": (ANYONE, {"texts": []}),
    "post proofread": (ANYONE, {"texts": []}),
    "get renderings": (ANYONE, "a word"),
    "post projects/{project_id}/assignments": (EDITOR, "files"),
    "get assignments/{assignment_id}": (VIEWER, None),
    "patch assignments/{assignment_id}": (EDITOR, NAME),
    "delete assignments/{assignment_id}": (EDITOR, None),
    "get assignments/{assignment_id}/file": (VIEWER, None),
    "post assignments/{assignment_id}/compositions": (EDITOR, "files"),
    "post assignments/{assignment_id}/compositions/{composition_id}/notes": (EDITOR, {"start": 0, "end": 0}),
    "post projects/{project_id}/studies": (
        EDITOR,
        lambda things: {"kind": "profile", "corpora": [things["corpus"]]},
    ),
    "get studies/{study_id}": (VIEWER, None),
    "delete studies/{study_id}": (EDITOR, None),
    "get projects/{project_id}/concordance": (VIEWER, "a word"),
    "get projects/{project_id}/concordance/figures": (VIEWER, "a word"),
    f"put {LABELLING}": (EDITOR, {"classes": [{"label": "a"}, {"label": "b"}], "version": 1}),
    f"get {LABELLING}": (VIEWER, None),
    f"post {LABELLING}/next": (EDITOR, {"q": ""}),
    f"post {LABELLING}/answers": (EDITOR, LABEL),
    f"delete {LABELLING}/answers/{{answer_id}}": (EDITOR, None),
    f"get {LABELLING}/disagreements": (VIEWER, None),
    f"post {LABELLING}/disagreements": (EDITOR, LABEL),
    f"post {LABELLING}/model": (EDITOR, None),
    f"post {LABELLING}/model-labels": (EDITOR, {"probability": 0.9}),
    f"delete {LABELLING}/model-labels": (EDITOR, None),
    "get files/{file_id}/sample": (VIEWER, None),
    "put files/{file_id}/sample/{sampled_id}": (EDITOR, {"label": ""}),
    "get files/{file_id}/estimates": (VIEWER, None),
    "get projects": (SIGNED_IN, None),
    "post projects": (SIGNED_IN, NAME),
    "get projects/{project_id}": (VIEWER, None),
    **{
        f"get projects/{{project_id}}/{kind}": (VIEWER, None)
        for kind in ("corpora", "lists", "models", "jobs", "reports", "assignments", "studies", "files")
    },
    "post projects/{project_id}/corpora": (EDITOR, NAME),
    "get corpora/{corpus_id}": (VIEWER, None),
    "patch corpora/{corpus_id}": (EDITOR, NAME),
    "delete corpora/{corpus_id}": (EDITOR, None),
    "get corpora/{corpus_id}/rows": (VIEWER, None),
    "post corpora/{corpus_id}/rows": (EDITOR, {"rows": [{"text": "x"}]}),
    "get corpora/{corpus_id}/rows/{row_id}": (VIEWER, None),
    "patch corpora/{corpus_id}/rows/{row_id}": (EDITOR, {"version": 1}),
    "delete corpora/{corpus_id}/rows/{row_id}": (EDITOR, None),
    "post projects/{project_id}/lists": (EDITOR, LIST),
    "get lists/{list_id}": (VIEWER, None),
    "put lists/{list_id}": (EDITOR, LIST | {"version": 1}),
    "delete lists/{list_id}": (EDITOR, None),
    "post projects/{project_id}/trainings": (EDITOR, lambda things: NAME | {"corpora": [things["corpus"]]}),
    "post projects/{project_id}/models": (EDITOR, "a model file"),
    "get models/{model_id}": (VIEWER, None),
    "patch models/{model_id}": (OWNER, {"published": True}),
    "delete models/{model_id}": (EDITOR, None),
    "get models/{model_id}/file": (VIEWER, None),
    "post models/{model_id}/retrain": (EDITOR, None),
    "get models/{model}/keywords": (VIEWER, None),
    "get jobs/{job_id}": (VIEWER, None),
    "post jobs/{job_id}/cancel": (EDITOR, None),
    "post jobs/{job_id}/retry": (EDITOR, None),
    "post projects/{project_id}/reports": (
        EDITOR,
        lambda things: {"model": "default", "corpus": things["corpus"], "split": "all"},
    ),
    "get reports/{report_id}": (VIEWER, None),
    "get reports/{report_id}/rows": (VIEWER, None),
    "delete reports/{report_id}": (EDITOR, None),
}


def test_no_operation_is_left_out():
    paths = api.get_openapi_schema()["paths"]
    assert {
        f"{method} {path.removeprefix('/api/v1/')}" for path in paths for method in paths[path]
    } == OPERATIONS.keys()


@pytest.mark.parametrize("who", [*ROLES, "stranger", "administrator", "visitor"])
def test_every_operation_gives_each_user_what_their_role_allows(team, things, who):
    client, model = team.api(who), TrainedModel.objects.get().file.read()
    for operation, (needed, body) in OPERATIONS.items():
        ids = things | {"file": things["sampled file"]}
        ids |= {"corpus": things["corpus to label"]} if LABELLING in operation else {}
        method, path = re.sub(r"{(\w+?)(_id)?}", lambda found, ids=ids: str(ids[found[1]]), operation).split()
        with transaction.atomic():
            if body == "a model file":
                response = client.post(
                    path, NAME | {"file": SimpleUploadedFile("m", model)}, MULTIPART_CONTENT
                )
            elif body == "files":
                response = client.post(path, NAME | {"files": uploads()}, MULTIPART_CONTENT)
            elif body == "a word":
                response = client.get(path, {"word": "之", "q": "之"})
            else:
                response = client.send(method, path, body(things) if callable(body) else body)
            transaction.set_rollback(True)
        status = response.status_code
        # The queue is in no state for most of its operations, which they find only after checking the role.
        is_allowed = status < 300 or (LABELLING in operation and status in (400, 409))
        assert ("allowed" if is_allowed else {401: "asked to sign in"}.get(status, status)) == expected(
            who, needed
        ), operation
        assert status < 300 or list(response.json()) == ["error"]


def test_a_call_cannot_name_another_project_s_things(team, things):
    client = team.api("stranger")
    own = client.post("projects", NAME).json()["id"]
    corpus = client.post(f"projects/{own}/corpora", NAME).json()["id"]
    client.post(f"corpora/{corpus}/rows", {"rows": [{"text": "之", "label": "文言", "split": "test"}]})
    for path, body in [
        ("trainings", NAME | {"corpora": [things["corpus"]]}),
        ("trainings", NAME | {"corpora": [corpus], "lists": [things["list"]]}),
        ("studies", {"kind": "profile", "corpora": [things["corpus"]]}),
        ("studies", {"kind": "profile", "corpora": [corpus], "model": things["model"]}),
        ("studies", {"kind": "style", "corpora": [corpus], "word_list": things["list"]}),
        ("reports", {"model": things["model"], "corpus": corpus}),
        ("reports", {"model": "default", "rival": things["model"], "corpus": corpus}),
        ("reports", {"model": "default", "corpus": things["corpus"], "split": "all"}),
    ]:
        assert client.post(f"projects/{own}/{path}", body).status_code == 400
    assert client.get(f"corpora/{corpus}/rows/{things['row']}").status_code == 404
    assert [each["id"] for each in client.get("projects").json()["items"]] == [own]
