from importlib import import_module
from pkgutil import walk_packages

from django.urls import get_resolver

import classifier.views
from tests.needs import ROOT


def test_no_package_has_more_than_twenty_modules():
    sizes = {
        str(init.parent.relative_to(ROOT)): len(list(init.parent.glob("*.py"))) - 1
        for init in (ROOT / "classifier").rglob("__init__.py")
    }
    assert {package: size for package, size in sizes.items() if size > 20} == {}


def test_every_module_in_views_serves_a_route():
    served = {
        each.callback.__module__ for each in import_module("classifier.urls").urlpatterns if each.callback
    }
    served.add(get_resolver().resolve_error_handler(404).__module__)
    modules = walk_packages(classifier.views.__path__, "classifier.views.")
    assert {each.name for each in modules if not each.ispkg} - served == set()
