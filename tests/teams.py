"""A project with a member in each role, and ways to act as them."""

import json

from django.contrib.auth.models import User
from django.test import Client

from classifier.formats import ReadOptions, pasted_source
from classifier.models import Role, Row
from classifier.services.accounts import tokens
from classifier.services.corpora import labels, rows
from classifier.services.imports import imports
from classifier.services.imports.storing import ImportParams
from classifier.services.projects import projects
from tests.samples import REGISTERS, as_tsv

PASSWORD = "a long test phrase"


class ApiClient(Client):
    def generic(self, method, path, *arguments, **options):
        return super().generic(method, f"/api/v1/{path}", *arguments, **options)

    def post(self, path, data=None, content_type="application/json", **options):
        return super().post(path, data, content_type, **options)

    def send(self, method, path, data=None):
        return self.generic(method.upper(), path, json.dumps(data) if data else "", "application/json")


class Team:
    def __init__(self):
        names = ("owner", "editor", "viewer", "stranger")
        self.users = {name: User.objects.create_user(name, password=PASSWORD) for name in names}
        self.users["administrator"] = User.objects.create_superuser("administrator", password=PASSWORD)
        self.owner = self.users["owner"]
        self.project = projects.create_project(user=self.owner, name="Class 3")
        self.project.memberships.create(user=self.users["editor"], role=Role.EDITOR)
        self.project.memberships.create(user=self.users["viewer"], role=Role.VIEWER)

    def client(self, name="editor"):
        client = Client()
        if name != "visitor":
            client.force_login(self.users[name])
        return client

    def api(self, name="editor"):
        token = name != "visitor" and tokens.issue(self.users[name], name="Test")
        return ApiClient(
            enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"} if token else {}
        )

    def corpus(self, examples=REGISTERS, name="Texts", **choices):
        is_multi_label = self.project.corpora.filter(name=name, is_multi_label=True).exists()
        import_, _ = imports.import_now(
            self.project,
            user=self.owner,
            corpus_name=name,
            sources=[pasted_source(as_tsv([("label", "text"), *examples]), "rows.tsv")],
            options=ReadOptions(multi_label=is_multi_label),
            params=ImportParams(**choices),
        )
        return import_.corpus


def rows_of(corpus):
    return list(corpus.rows.order_by("pk").values_list(labels.LABEL_NAME, "text"))


def relabel(chosen, name, *, user, **options):
    corpus = chosen.first().corpus
    return rows.relabel(corpus, chosen, user=user, label=labels.named(corpus, name), **options)


def add_texts(corpus, texts, *, user, label="", **fields):
    return rows.add_rows(corpus, [(label, Row(text=text, **fields)) for text in texts], user=user)
