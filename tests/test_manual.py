"""The manual's examples run, and its signatures and flags are the real ones."""

import inspect
import os
import re
import subprocess
import sys
from functools import cache

import pytest
from django.core.management import get_commands, load_command_class

import classifier
from classifier.engine.multi_label import model_file
from classifier.library.classifiers import MultiLabelClassifier
from tests.multi_label_reviews import reviews_model
from tests.needs import ROOT

PYTHON_PAGE = (ROOT / "docs" / "python.md").read_text("utf-8")
PAGES = [*ROOT.glob("README*.md"), *(ROOT / "docs").glob("*.md"), ROOT / "templates/filtering/page.html"]
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


def test_the_python_examples_print_what_their_comments_say_without_django(tmp_path):
    (tmp_path / "aspects.wenbai").write_bytes(model_file.dumps(reviews_model()))
    code = "".join(re.findall(r"```python\n(.*?)```", PYTHON_PAGE, re.DOTALL))
    check = "import sys; assert 'django' not in sys.modules"
    done = subprocess.run(
        [sys.executable, "-Xutf8", "-c", code + check],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.stderr == ""
    assert done.stdout.splitlines() == re.findall(r"(?m)^print\(.*  # (.*)$", code)


def documented_calls(text):
    """Return the arguments of each call that opens a row of a table, such as {"model.classify": "text"}."""
    return dict(re.findall(r"(?m)^\| `(\w+\.\w+)\((.*?)\)` \|", text))


def real_calls(name, owner):
    """Return the same for an object's public functions, without their annotations."""
    calls = {}
    for attribute, function in inspect.getmembers(owner, inspect.isroutine):
        if attribute in getattr(owner, "__all__", [attribute]) and not attribute.startswith("_"):
            parameters = inspect.signature(function).parameters.values()
            bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
            calls[f"{name}.{attribute}"] = str(inspect.Signature(bare))[1:-1].replace("'", '"')
    return calls


def test_every_public_function_is_documented_with_its_real_signature():
    common, multi_label = map(documented_calls, PYTHON_PAGE.split("## A multi-label model"))
    owners = {"classifier": classifier, "model": classifier.load(), "proofreader": classifier.proofreader()}
    real = {call: arguments for pair in owners.items() for call, arguments in real_calls(*pair).items()}
    assert common == real
    assert real_calls("model", MultiLabelClassifier).items() <= (common | multi_label).items()


@cache
def flags_of(command):
    parser = load_command_class(get_commands()[command], command).create_parser("nbsite", command)
    return {flag for action in parser._actions for flag in action.option_strings}


def command_lines(text):
    """Return each command and its arguments, from `nbsite …` and from inline code such as `train …`."""
    text = text.replace("\\\n", " ")
    ours = "|".join(name for name, app in get_commands().items() if app == "classifier")
    with_nbsite = re.findall(r"\bnbsite ([a-z_]+)([^\n`|#]*)", text)
    return with_nbsite + re.findall(rf"`({ours}) ([^`]*)`", text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_flag_in_a_command_line_exists(page):
    lines = command_lines(page.read_text("utf-8"))
    used = {(command, flag) for command, arguments in lines for flag in FLAG.findall(arguments)}
    assert {command for command, _ in lines} <= set(get_commands())
    assert {(command, flag) for command, flag in used if flag not in flags_of(command)} == set()


@pytest.mark.parametrize(
    ("page", "commands"),
    [("filtering.md", ["classify"]), ("commands.md", None)],
    ids=["filtering", "commands"],
)
def test_every_flag_that_a_reference_page_names_exists(page, commands):
    commands = commands or [name for name, app in get_commands().items() if app == "classifier"]
    named = set(FLAG.findall((ROOT / "docs" / page).read_text("utf-8")))
    assert named
    assert named - set().union(*map(flags_of, commands)) == set()


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if page.suffix == ".md"], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading_that_exist(page):
    broken = []
    for path, anchor in re.findall(r'(?:\]\(|src=")([^)#:"]*)(?:#([^)]*))?[)"]', page.read_text("utf-8")):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []
