"""Other users, each on a database connection of their own."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connections

from classifier.services.corpora import corpora


def at_once(*actions):
    start = Barrier(len(actions))

    def act(action):
        try:
            start.wait()
            return action()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(actions)) as threads:
        return list(threads.map(act, actions, timeout=30))


def while_rows_are_read(monkeypatch, edit):
    """A colleague makes this edit, and it is committed, after each page of ten rows that anyone reads."""
    stream, edits = corpora.stream, []

    def interrupted(*arguments, **options):
        for number, row in enumerate(stream(*arguments, **options)):
            yield row
            if number % 10 == 0:
                edits.extend(at_once(lambda: edit(len(edits))))

    monkeypatch.setattr(corpora, "_PAGE_ROWS", 10)
    monkeypatch.setattr(corpora, "stream", interrupted)
    return edits
