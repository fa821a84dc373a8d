"""What each release offered and stored still works. Never change a release's folder."""

import json
import re

import httpx
import msgspec
import pytest
from django.utils import translation

import classifier
from classifier.common.messages import Message
from tests.needs import ROOT
from tests.processes import manage, running_site
from tests.released.surface import PAGES, STORED_MESSAGES, TEXTS, commands, facts_of, releases, surface

each_release = pytest.mark.parametrize("release", releases(), ids=lambda folder: folder.name)


def as_far_as(old, new):
    """The new reply without the fields that were added since the old one."""
    if isinstance(old, dict):
        return {name: as_far_as(value, new[name]) for name, value in old.items()}
    return [as_far_as(*pair) for pair in zip(old, new, strict=True)] if isinstance(old, list) else new


def test_this_release_has_its_fixtures():
    assert classifier.__version__ in [folder.name for folder in releases()]


@each_release
def test_no_public_name_has_gone(release):
    assert set(facts_of(release)["surface"]) - set(surface()) == set()


def test_the_docs_list_every_command_page_and_setting():
    docs = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    settings = [line.split()[1] for line in surface() if line.startswith("setting")]
    assert [name for name in [*commands(), *settings] if f"`{name}" not in docs] == []
    assert [page for page in PAGES if f"{page}`" not in docs] == []


@each_release
def test_its_model_files_give_the_same_verdicts(release):
    for name, expected in facts_of(release)["verdicts"].items():
        verdicts = classifier.load(release / f"{name}.wenbai").classify_many(TEXTS)
        assert [verdict.probabilities for verdict in verdicts] == list(map(pytest.approx, expected))
    for name, by_text in facts_of(release).get("whole verdicts", {}).items():
        verdicts = classifier.load(release / f"{name}.wenbai").classify_many(by_text)
        for verdict, expected in zip(msgspec.to_builtins(verdicts), by_text.values(), strict=True):
            expected["probabilities"] = pytest.approx(expected["probabilities"])
            assert {field: verdict[field] for field in expected} == expected


@each_release
def test_its_backup_restores_to_a_working_site(release, tmp_path):
    facts = facts_of(release)
    ids, headers = facts["ids"], {"Authorization": f"Bearer {facts['token']}"}
    assert manage("restore", release / "backup.zip", NBSITE_DATA_DIR=str(tmp_path)).returncode == 0
    with (
        running_site(tmp_path, "serve") as site,
        httpx.Client(base_url=f"{site.url}api/v1/", headers=headers, timeout=60, trust_env=False) as api,
    ):
        rows = api.get(f"corpora/{ids['corpus']}/rows?limit=3").json()["items"]
        assert [[row["label"], row["text"]] for row in rows] == facts["rows"]
        assert api.get(f"lists/{ids['list']}").json()["words"] == ["的", "ship"]
        assert api.get(f"reports/{ids['report']}/rows").json()["items"]
        verdicts = api.post("classify", json={"texts": TEXTS, "model": ids["model"]}).json()["results"]
        for verdict, expected in zip(verdicts, facts["stored verdicts"], strict=True):
            assert verdict["probabilities"] == pytest.approx(expected["probabilities"])
        for path, reply in facts.get("replies", {}).items():
            assert as_far_as(reply, api.get(path).json()) == reply, path


def test_messages_that_earlier_releases_stored_still_show_in_both_languages():
    for line in STORED_MESSAGES.read_text("utf-8").splitlines():
        id_, *places = line.split()
        values = {name: f"<{name}>" for name in places}
        message = Message.from_json({"id": id_, "values": values})
        with translation.override("zh-hans"):
            chinese = message.render(translation.gettext)
        assert chinese != str(message) or id_ == "title.own_name", id_
        assert all(value in chinese and value in str(message) for value in values.values())


def test_the_migration_gives_each_released_sentence_an_id_that_exists():
    ids = json.loads((ROOT / "classifier" / "migrations" / "0012_message_ids.json").read_text("utf-8"))
    for sentence, id_ in ids.items():
        values = dict.fromkeys(re.findall(r"%\((\w+)\)s", sentence), "<value>")
        assert str(Message.from_json({"id": id_, "values": values})).count("<value>") >= len(values)


def test_the_api_page_has_a_row_for_each_route():
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    routes = {line for line in surface() if line.startswith("api") and line.count(" ") == 2}
    rows = {re.sub(r"\{\w+\}", "ID", route[4:].replace("/api/v1/", "")) for route in routes}
    assert set(re.findall(r"(?m)^\| `([A-Z]+ \S+)` \|", page)) == rows
