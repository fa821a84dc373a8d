"""Small model-written books."""

import random

import msgspec
from django.core.files.uploadedfile import SimpleUploadedFile

from classifier.formats import ReadOptions, pasted_source
from classifier.services.imports import imports
from classifier.services.imports.storing import ImportParams
from classifier.services.study import studies
from tests.samples import REGISTERS
from tests.workers import ran

NUMERALS = "一二三四五六七八九十"
SENTENCES = {label: [text for own, text in REGISTERS if own == label] for label in ("文言", "白话")}


def book(chapters=10, change=6, seed=0):
    """文言 up to the change, and 白话 after it."""
    chance, lines = random.Random(seed), ["小序", "此书凡十回，皆里巷之事也。"]
    for number, numeral in enumerate(NUMERALS[:chapters]):
        sentences = SENTENCES["文言" if number < change else "白话"]
        lines += [f"第{numeral}回 客至", *("".join(chance.choices(sentences, k=4)) for _ in range(3))]
    return "\n".join(lines)


def upload(name="甲书.txt", **shape):
    return SimpleUploadedFile(name, book(**shape).encode("gb18030"))


def book_corpus(project, user):
    works = {"甲书.txt": book(), "乙书.txt": book(change=0, seed=1)}
    import_, _ = imports.import_now(
        project,
        user=user,
        corpus_name="Books",
        sources=[pasted_source(text, name) for name, text in works.items()],
        options=ReadOptions(plain="chapters"),
        params=ImportParams(duplicates="keep"),
    )
    return import_.corpus


def study_of(corpus, kind, **params):
    params = studies.params_from({"kind": kind, "corpus_ids": [corpus.pk], **msgspec.to_builtins(params)})
    return ran(studies.start(corpus.project, user=None, params=params)).study


def dated_table():
    """A table of documents, as a historian might keep it."""
    rows = [
        ("甲篇,1917年,林纾", "文言"),
        ("乙篇,1919/5/4,林纾", "文言"),
        ("丙篇,1920.0,胡适", "白话"),
        ("丁篇,民国十年,林纾", "文言"),
        ("戊篇,,胡适", "白话"),
    ]
    lines = (f"{cells},{''.join(SENTENCES[label]) * 2}\n" for cells, label in rows)
    return "title,year,author,text\n" + "".join(lines)


def table_upload():
    return SimpleUploadedFile("报刊.csv", dated_table().encode("gb18030"))
