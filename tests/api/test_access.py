"""Every operation in the API's description, as each kind of user."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test.client import MULTIPART_CONTENT

from classifier.api.routes import api
from classifier.models import Labelling, TrainedModel
from tests.compositions import uploads
from tests.views.test_access import ANYONE, EDITOR, OWNER, ROLES, SIGNED_IN, VIEWER, expected

NAME, LIST = {"name": "x"}, {"name": "x", "kind": "keywords", "words": []}
LABELLING = "corpora/{corpus_id}/labelling"
USERS = [*ROLES, "stranger", "administrator", "visitor"]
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
    f"post {LABELLING}/answers": (EDITOR, "a label for the next row"),
    f"delete {LABELLING}/answers/{{answer_id}}": (EDITOR, None),
    f"get {LABELLING}/disagreements": (VIEWER, None),
    f"post {LABELLING}/disagreements": (EDITOR, "a label for a disputed row"),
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


def label_for_next_row(client, queue, label="文言"):
    item = client.post(f"{queue}/next", {"q": ""}).json()["item"]
    return {"row_id": item["row_id"], "version": item["version"], "label": label}


def label_for_disputed_row(clients, queue):
    """Have two people disagree about a row, and return a body that settles it."""
    classes = [{"label": "文言"}, {"label": "白话"}]
    version = clients[OWNER].get(queue).json()["version"]
    clients[OWNER].send("put", queue, {"classes": classes, "overlap": 100, "version": version})
    for who, label in ((OWNER, "文言"), (EDITOR, "白话")):
        clients[who].post(f"{queue}/answers", label_for_next_row(clients[who], queue, label))
    row = clients[OWNER].get(f"{queue}/disagreements").json()["items"][0]["row"]
    return {"row_id": row["id"], "version": row["version"], "label": "文言"}


def prepare(operation, things, clients, who):
    """Put the project in a state in which the operation can succeed, and return its ids and its body."""
    body = OPERATIONS[operation][1]
    ids = things | {"file": things["sampled file"]}
    if LABELLING not in operation:
        return ids, body(things) if callable(body) else body
    corpus = ids["corpus"] = things["corpus to label"]
    queue = LABELLING.format(corpus_id=corpus)
    labeller = clients[EDITOR if who == EDITOR else OWNER]
    if body == "a label for the next row":
        body = label_for_next_row(labeller, queue)
    elif body == "a label for a disputed row":
        body = label_for_disputed_row(clients, queue)
    elif "answer_id" in operation:
        ids["answer"] = labeller.post(f"{queue}/answers", label_for_next_row(labeller, queue)).json()["id"]
    elif operation == f"post {LABELLING}/model":
        labeller.post(f"corpora/{corpus}/rows", {"rows": [{"text": "你吃了吗", "label": "白话"}]})
    elif operation == f"post {LABELLING}/model-labels":
        pretend_to_have_learned(corpus, things["model"])
    return ids, body


def pretend_to_have_learned(corpus, model):
    """Stand in for fifty labels and a training, which tests/api/test_labelling.py really does."""
    Labelling.objects.filter(corpus=corpus).update(model=model, sure=[[0.9, 1, False]])


def call(client, operation, ids, body):
    method, path = re.sub(r"{(\w+?)(_id)?}", lambda match: str(ids[match[1]]), operation).split()
    if body == "a model file":
        with TrainedModel.objects.get(pk=ids["model"]).file.open() as stored:
            file = SimpleUploadedFile("m", stored.read())
        return client.post(path, NAME | {"file": file}, MULTIPART_CONTENT)
    if body == "files":
        return client.post(path, NAME | {"files": uploads()}, MULTIPART_CONTENT)
    if body == "a word":
        return client.get(path, {"word": "之", "q": "之"})
    return client.send(method, path, body)


def outcome(response):
    if 200 <= response.status_code < 300:
        return "allowed"
    assert list(response.json()) == ["error"]
    return "asked to sign in" if response.status_code == 401 else response.status_code


def test_every_operation_gives_each_user_what_their_role_allows(team, things):
    clients = {who: team.api(who) for who in USERS}
    for operation, (needed, _body) in OPERATIONS.items():
        for who, client in clients.items():
            with transaction.atomic():
                ids, body = prepare(operation, things, clients, who)
                response = call(client, operation, ids, body)
                transaction.set_rollback(True)
            assert outcome(response) == expected(who, needed), (operation, who)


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
