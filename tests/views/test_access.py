"""Every route, as each kind of user."""

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from tests.books import table_upload, upload
from tests.compositions import uploads
from tests.pages import soup
from tests.samples import REGISTERS

ANYONE, SIGNED_IN, ADMINISTRATOR = "anyone", "signed in", "administrator"
VIEWER, EDITOR, OWNER = ROLES = "viewer", "editor", "owner"
NOT_ALLOWED = None

# Route: the objects in its address, who may GET it, and who may POST to it.
ROUTES = {
    "set_language": ([], ANYONE, ANYONE),
    "classify": ([], ANYONE, ANYONE),
    "evidence": ([], NOT_ALLOWED, ANYONE),
    "filtering": ([], ANYONE, NOT_ALLOWED),
    "keywords": ([], ANYONE, NOT_ALLOWED),
    "keywords_csv": ([], ANYONE, NOT_ALLOWED),
    "quick_report": ([], ANYONE, ANYONE),
    "healthz": ([], ANYONE, ANYONE),
    "document": ([], ANYONE, ANYONE),
    "document_evidence": ([], NOT_ALLOWED, ANYONE),
    "download_document": ([], NOT_ALLOWED, ANYONE),
    "proofread": ([], ANYONE, ANYONE),
    "download_proofread": (["hand-back format"], NOT_ALLOWED, ANYONE),
    "renderings": ([], ANYONE, NOT_ALLOWED),
    "assignments": (["project"], VIEWER, EDITOR),
    "assignment": (["assignment"], VIEWER, EDITOR),
    "assignment_settings": (["assignment"], NOT_ALLOWED, EDITOR),
    "download_assignment": (["assignment", "hand-back format"], VIEWER, VIEWER),
    "delete_assignment": (["assignment"], EDITOR, EDITOR),
    "composition": (["assignment", "composition"], VIEWER, EDITOR),
    "delete_composition": (["assignment", "composition"], EDITOR, EDITOR),
    "books": ([], ANYONE, ANYONE),
    "download_profile": ([], NOT_ALLOWED, ANYONE),
    "book_chapter": ([], NOT_ALLOWED, ANYONE),
    "book_group": ([], NOT_ALLOWED, ANYONE),
    "study_group": (["grouped study", "first group"], VIEWER, VIEWER),
    "study_document": (["project", "row"], VIEWER, VIEWER),
    "studies": (["project"], VIEWER, VIEWER),
    "new_study": (["project", "kind of study"], EDITOR, EDITOR),
    "study": (["study"], VIEWER, VIEWER),
    "delete_study": (["study"], EDITOR, EDITOR),
    "chapter": (["project", "row"], VIEWER, VIEWER),
    "concordance": (["project"], VIEWER, VIEWER),
    "concordance_figures": (["project"], VIEWER, VIEWER),
    "api-1:openapi-json": ([], ANYONE, ANYONE),
    "api-1:openapi-view": ([], ANYONE, ANYONE),
    "lab": ([], ANYONE, ANYONE),
    "lab_counts": ([], ANYONE, ANYONE),
    "lab_spelling": ([], ANYONE, ANYONE),
    "lab_tagging": ([], ANYONE, ANYONE),
    "new_word_counts": ([], SIGNED_IN, SIGNED_IN),
    "new_tagger": ([], SIGNED_IN, SIGNED_IN),
    "lab_model": (["lab model"], VIEWER, VIEWER),
    "delete_lab_model": (["lab model"], EDITOR, EDITOR),
    "login": ([], ANYONE, ANYONE),
    "logout": ([], NOT_ALLOWED, ANYONE),
    "sign_up": ([], ANYONE, ANYONE),
    "set_up": (["token"], ANYONE, ANYONE),
    "join": (["token"], ANYONE, ANYONE),
    "reset_password": (["token", "token"], ANYONE, ANYONE),
    "change_password": ([], SIGNED_IN, SIGNED_IN),
    "tokens": ([], SIGNED_IN, SIGNED_IN),
    "revoke_token": (["api token"], NOT_ALLOWED, ADMINISTRATOR),  # whose token it is
    "people": ([], ADMINISTRATOR, ADMINISTRATOR),
    "reset_link": (["user"], NOT_ALLOWED, ADMINISTRATOR),
    "revoke_invitation": (["invitation"], NOT_ALLOWED, OWNER),
    "projects": ([], SIGNED_IN, SIGNED_IN),
    "project": (["project"], VIEWER, VIEWER),
    "load_sample": (["project"], NOT_ALLOWED, EDITOR),
    "activity": (["project"], VIEWER, VIEWER),
    "project_settings": (["project"], OWNER, OWNER),
    "delete_project": (["project"], OWNER, OWNER),
    "members": (["project"], VIEWER, OWNER),
    "change_role": (["membership"], NOT_ALLOWED, OWNER),
    "remove_member": (["membership"], OWNER, OWNER),
    "new_corpus": (["project"], EDITOR, EDITOR),
    "corpus": (["corpus"], VIEWER, VIEWER),
    "corpus_settings": (["corpus"], EDITOR, EDITOR),
    "rename_label": (["corpus"], EDITOR, EDITOR),
    "set_aside": (["corpus"], EDITOR, EDITOR),
    "make_multi_label": (["corpus"], EDITOR, EDITOR),
    "delete_corpus": (["corpus"], EDITOR, EDITOR),
    "export_corpus": (["corpus", "format"], VIEWER, VIEWER),
    "bulk": (["corpus"], EDITOR, EDITOR),
    "new_row": (["corpus"], EDITOR, EDITOR),
    "row": (["corpus", "row"], VIEWER, EDITOR),
    "upload": (["project"], EDITOR, EDITOR),
    "import": (["import"], VIEWER, EDITOR),
    "read_again": (["import"], NOT_ALLOWED, EDITOR),
    "undo_import": (["import"], EDITOR, EDITOR),
    **{
        name: (["corpus to label"], EDITOR, EDITOR)
        for name in (
            "label_classes",
            "label_queue",
            "labelling_status",
            "disagreements",
            "remove_model_labels",
        )
    },
    **{
        name: (["corpus to label"], NOT_ALLOWED, EDITOR)
        for name in ("save_labelling_model", "accept_suggestions", "choose_seed_words")
    },
    "labelling_progress": (["corpus to label"], VIEWER, VIEWER),
    "labelling_seed_words": (["corpus to label"], VIEWER, EDITOR),
    "check_sample": (["sampled file"], VIEWER, EDITOR),
    "new_review": (["corpus"], EDITOR, EDITOR),
    "review": (["review"], VIEWER, EDITOR),
    "review_rows": (["review"], VIEWER, VIEWER),
    "delete_review": (["review"], EDITOR, EDITOR),
    "word_lists": (["project"], VIEWER, VIEWER),
    "new_word_list": (["project"], EDITOR, EDITOR),
    "word_list": (["list"], VIEWER, EDITOR),
    "copy_word_list": (["list"], VIEWER, VIEWER),
    "export_word_list": (["list"], VIEWER, VIEWER),
    "preview_word_list": (["list"], EDITOR, EDITOR),
    "delete_word_list": (["list"], EDITOR, EDITOR),
    "add_word": ([], NOT_ALLOWED, EDITOR),
    "batch_files": (["project"], VIEWER, EDITOR),
    "batch_file": (["file"], VIEWER, EDITOR),
    "read_batch_file": (["file"], NOT_ALLOWED, EDITOR),
    "download_batch_file": (["file"], VIEWER, VIEWER),
    "delete_batch_file": (["file"], EDITOR, EDITOR),
    "upload_model": (["project"], EDITOR, EDITOR),
    "download_model": (["model"], VIEWER, VIEWER),
    "publish_model": (["model"], NOT_ALLOWED, OWNER),
    "models": (["project"], VIEWER, VIEWER),
    "train": (["project"], EDITOR, EDITOR),
    "model": (["model"], VIEWER, VIEWER),
    "retrain": (["model"], NOT_ALLOWED, EDITOR),
    "delete_model": (["model"], EDITOR, EDITOR),
    "reports": (["project"], VIEWER, EDITOR),
    "report": (["report"], VIEWER, VIEWER),
    "cross_validate": (["project"], EDITOR, EDITOR),
    "report_rows": (["report"], VIEWER, VIEWER),
    "report_row": (["report", "report row"], VIEWER, VIEWER),
    "download_report": (["report", "report format"], VIEWER, VIEWER),
    "report_chart": (["report", "chart"], VIEWER, VIEWER),
    "learning_curve": (["report"], NOT_ALLOWED, EDITOR),
    "set_threshold": (["report"], NOT_ALLOWED, EDITOR),
    "delete_report": (["report"], EDITOR, EDITOR),
    "job": (["job"], VIEWER, VIEWER),
    "job_status": (["job"], VIEWER, VIEWER),
    "cancel_job": (["job"], NOT_ALLOWED, EDITOR),
    "retry_job": (["job"], NOT_ALLOWED, EDITOR),
}


def route_names(patterns, prefix=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from route_names(
                pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else prefix
            )
        else:
            yield f"{prefix}{pattern.name}"


def expected(who, needed):
    if needed == ANYONE:
        return "allowed"
    if who == "visitor":
        return "asked to sign in"
    if needed in (SIGNED_IN, who):
        return "allowed"
    if needed == ADMINISTRATOR or who not in ROLES:
        return 404
    return "allowed" if ROLES.index(who) > ROLES.index(needed) else 403


def outcome(response):
    if response.get("Location", "").startswith(f"{reverse('login')}?next="):
        return "asked to sign in"
    return "allowed" if response.status_code in (200, 302) else response.status_code


def test_no_route_is_left_out():
    """tests/api/test_access.py covers the API's operations."""
    names = route_names(get_resolver().url_patterns)
    assert {name for name in names if "api-1:" not in name or "openapi" in name} == ROUTES.keys()


@pytest.mark.parametrize("who", [*ROLES, "stranger", "administrator", "visitor"])
def test_every_route_gives_each_user_what_their_role_allows(team, things, who, settings):
    settings.OPEN_SIGN_UP = True
    body = {"sample": "spam", "word": "之", "target": things["list"], "confirmed": "", "confidence": 1}
    body |= {"text": '"之"', "unit": "sentence", "strictness": "normal"}
    carried = soup(team.client().post("/books/", {"uploads": upload()})).select_one("[name=carried]")["value"]
    table = soup(team.client().post("/books/", {"uploads": table_upload()}))
    extras = {
        "download_document": lambda: {"name": "x"},
        "download_profile": lambda: {"carried": carried, "download": "works.csv"},
        "book_group": lambda: {"carried": table.select_one("[name=carried]")["value"], "group": 0},
        "book_chapter": lambda: {"uploads": upload()},
    }
    for name, (arguments, *needs) in ROUTES.items():
        address = reverse(name, args=[things[argument] for argument in arguments])
        if name.startswith("concordance"):
            address += "?q=之"
        for method, needed in zip(("get", "post"), needs, strict=True):
            with transaction.atomic():
                client = team.client(who)
                sent = body | extras.get(name, dict)() if method == "post" else None
                response = getattr(client, method)(address, sent)
                if needed is NOT_ALLOWED:
                    assert outcome(response) in (405, "asked to sign in"), (name, method)
                else:
                    assert outcome(response) == expected(who, needed), (name, method)
                transaction.set_rollback(True)


@pytest.mark.parametrize(
    ("who", "status"), [("viewer", 200), ("stranger", 404), ("administrator", 404), ("visitor", 404)]
)
def test_the_public_pages_use_a_stored_model_only_for_its_members(team, things, who, status):
    client, model = team.client(who), things["model"]
    responses = [
        client.get(address, {"model": model}) for address in ("/", "/keywords/", "/keywords.csv", "/report/")
    ]
    responses += [
        client.post("/evidence/", {"model": model, "text": "之"}),
        client.post("/", {"model": "default", "compare": model, "text": "之"}),
        client.post("/books/", {"model": model, "uploads": upload()}),
        client.post("/books/chapter/", {"model": model, "uploads": upload()}),
        client.post("/document/", {"model": model, "text": "之"}),
        client.post("/document/evidence/", {"model": model, "text": "之"}),
        client.post("/document/download/", {"model": model, "text": '"之"', "unit": "clause", "name": "x"}),
        team.api(who).post("classify", {"model": model, "texts": ["之"]}),
    ]
    assert {response.status_code for response in responses} == {status}
    assert ("Secret" in client.get("/").text) == (status == 200)


def test_a_form_cannot_name_another_projects_things(team, things):
    client = team.client("stranger")
    own = client.post("/projects/", {"name": "Mine"})["Location"]
    corpus = client.post(f"{own}corpora/new/", {"name": "Mine"})["Location"]
    own_corpus = corpus.split("/")[2]
    word_list = client.post(f"{own}lists/new/", {"name": "Mine", "kind": "keywords", "version": 1})[
        "Location"
    ]
    training = {"name": "x", "preset": "fast"}
    for address, body in [
        (f"{own}import/", {"pasted": "a\tb", "corpus": things["corpus"]}),
        (f"{own}models/new/", {**training, "corpora": things["corpus"]}),
        (f"{own}models/new/", {**training, "corpora": own_corpus, "lists": things["list"]}),
        (f"{own}reports/", {"model": things["model"], "corpus": own_corpus}),
        (f"{own}reports/", {"model": "default", "corpus": things["corpus"]}),
        (f"{own}reports/", {"model": "default", "rival": things["model"], "corpus": own_corpus}),
        (f"{own}reports/cross-validate/", {"model": things["model"], "corpus": own_corpus}),
        (f"{own}studies/new/profile/", {"model": "default", "corpus_ids": things["corpus"]}),
        (f"{own}studies/new/profile/", {"model": things["model"], "corpus_ids": own_corpus}),
        (f"{own}studies/new/style/", {"word_list": things["list"], "corpus_ids": own_corpus}),
        (f"{word_list}preview/", {"model": "fast", "corpus": things["corpus"]}),
        (f"{word_list}copy/", {"name": "x", "project": things["project"]}),
    ]:
        assert "Select a valid choice" in client.post(address, body).text
    own_class = client.post(f"{own}assignments/", {"name": "Mine", "uploads": uploads()})["Location"]
    assert client.get(f"{own_class}{things['composition']}/").status_code == 404
    assert client.get(f"{own_class}download/docx/?composition={things['composition']}").status_code == 404
    assert client.get(f"{own}chapters/{things['row']}/").status_code == 404
    assert client.get(f"{own}concordance/figures/?q=之&corpus={things['corpus']}").status_code == 400
    assert client.get(f"{corpus}rows/{things['row']}/").status_code == 404
    assert (
        client.post("/lists/add-word/", {"word": "x", "target": f"keywords:{things['project']}"}).status_code
        == 404
    )
    client.post(
        f"{corpus}rows/",
        {"ticked": f"{things['row']}:1", "scope": "ticked", "action": "delete", "confirmed": ""},
    )
    assert team.project.corpora.earliest("pk").rows.count() == len(REGISTERS)
