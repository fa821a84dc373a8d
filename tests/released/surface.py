"""The public surface as lines of text, so that a release's lines can be looked for in every later one."""

import inspect
import json
import re
from argparse import SUPPRESS
from pathlib import Path

from django.core.management import get_commands, load_command_class
from django.urls import is_valid_path

import classifier
from classifier.api.routes import api
from classifier.common.limits import DEFAULT_LIMITS
from classifier.common.messages.template import templates_by_id
from tests.needs import ROOT

FOLDER = Path(__file__).parent
STORED_MESSAGES = FOLDER / "stored_messages.txt"  # those of every release, as `storable_messages` gives them
TEXTS = ["海浪船鱼盐 ship", "街楼车店", "山石"]
PAGES = (
    "/",
    "/proofread/",
    "/books/",
    "/filter/",
    "/document/",
    "/keywords/",
    "/keywords.csv",
    "/report/",
    "/lab/",
    "/healthz",
    "/api/v1/docs",
)


def facts_of(release):
    return json.loads((release / "facts.json").read_text("utf-8"))


def releases():
    return sorted(path.parent for path in FOLDER.glob("*/facts.json"))


def commands():
    return [name for name, app in get_commands().items() if app == "classifier"]


def surface():
    yield from _flags()
    yield from _api()
    yield from _python()
    yield from (f"page {page}" for page in PAGES if is_valid_path(page))
    source = (ROOT / "nbsite" / "settings.py").read_text("utf-8")
    yield from (
        f"setting {name}"
        for name in set(re.findall(r'"(NBSITE_\w+|DATABASE_URL|CELERY_BROKER_URL)"', source))
    )
    yield from (f"setting NBSITE_MAX_{name.upper()}" for name in vars(DEFAULT_LIMITS))


def _is_field(result, name):
    return not name.startswith("_") and not inspect.isroutine(getattr(result, name))


def _flags():
    for name in commands():
        command = load_command_class("classifier", name)
        yield f"command {name}"
        if name != "migrate":  # Its flags are Django's.
            actions = [
                each for each in command.create_parser("nbsite", name)._actions if each.help != SUPPRESS
            ]
            yield from (f"command {name} {' '.join(each.option_strings or [each.dest])}" for each in actions)


def _api():
    schema = api.get_openapi_schema()

    def fields(node, path=""):
        if "$ref" in node:
            node = schema["components"]["schemas"][node["$ref"].rpartition("/")[2]]
        for inner in [*node.get("anyOf", []), *filter(None, [node.get("items")])]:
            yield from fields(inner, path)
        for name, inner in node.get("properties", {}).items():
            yield f"{path}{name}"
            yield from fields(inner, f"{path}{name}.")

    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            yield (call := f"api {method.upper()} {path}")
            yield from (
                f"{call} ?{each['name']}" for each in operation["parameters"] if each["in"] == "query"
            )
            for part, body in {"body": operation.get("requestBody", {}), **operation["responses"]}.items():
                for content in body.get("content", {}).values() if part != "4XX" else ():
                    yield from (f"{call} {part} {name}" for name in fields(content.get("schema", {})))


def _python():
    model, text = classifier.load(), "不亦说乎"
    yield from (f"python classifier.{name}" for name in classifier.__all__ if hasattr(classifier, name))
    proofreader = classifier.proofreader()
    functions = [("load", classifier.load), ("proofreader", classifier.proofreader)]
    for name, member in [*functions, *inspect.getmembers(model), *inspect.getmembers(proofreader)]:
        if not name.startswith("_"):
            arguments = inspect.signature(member).parameters if callable(member) else ()
            yield from (f"python {name}", *(f"python {name} {n} {each}" for n, each in enumerate(arguments)))
    proofread, renderings = proofreader.proofread("余觉得此言甚善"), proofreader.renderings("惧")
    results = {
        "classify": model.classify(text),
        "predict": model.predict([text]),
        "evidence": model.evidence(text)[0],
        "split": model.split(text)[0],
        "keywords": model.keywords("文言")[0],
        "proofread": proofread,
        "proofread flag": proofread.flags[0],
        "proofread match": proofread.flags[0].matches[0],
        "renderings": renderings,
        "rendering": renderings.renderings[0],
    }
    for name, result in results.items():
        yield from (f"python {name} .{field}" for field in dir(result) if _is_field(result, field))


def storable_messages():
    """Each template's id, and then the names of its places."""
    for id_, template in templates_by_id().items():
        yield " ".join([id_, *sorted(set(re.findall(r"%\((\w+)\)s", template)))])
