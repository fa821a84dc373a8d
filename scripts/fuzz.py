"""Fuzzes the model loader or the readers: python -m scripts.fuzz models|readers [libFuzzer options]

It needs `pip install atheris`. Anything but an InputError is a finding.
"""

import io
import json
import re
import sys
import tarfile
import warnings
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any

import atheris

with atheris.instrument_imports(include=["classifier"]):
    from classifier import formats
    from classifier.common.errors import InputError
    from classifier.common.limits import DEFAULT_LIMITS as LIMITS
    from classifier.engine.documents.pieces import classify_document
    from classifier.engine.scoring import model_archive, model_file
    from classifier.engine.training import presets
    from classifier.engine.training.trainers import train
    from classifier.formats.data_table import read_data_table
    from classifier.formats.grids import open_grids
    from classifier.formats.tagged import read_tagged
    from classifier.library.classifiers import Classifier
    from classifier.services.lab import table_lab
    from classifier.structure.wrapping import Unwrapped
    from classifier.workflows.annotating.annotations import AnnotationColumns, AnnotationParams
    from classifier.workflows.filtering.pipeline import FilterParams, Output, TextBlock
    from classifier.workflows.filtering.table_files import TableFile

_ROWS = [("文言", f"学而时习之 word{n}，不亦说乎") for n in range(30)] + [
    ("白话", f"我们{n}今天去了公园 go") for n in range(30)
]
_ODD_VALUES: list[Any] = json.loads(
    """[null, true, 0, -1, 1, 3, 9223372036854775808, 1e308, -1e308, 1e-320, "", "(", [], [1], [""], {},
    [1e308, -1e308], {"文言": 1e308}, "top-k", "vote", "full", "language-model", "bernoulli", "complement"]"""
)
_WORDS = re.split(
    "~",
    "label~text~标签~,~;~|~\t~\n~\r~\"~'~文言~白话~之乎者也。~0~1.5~1,234~²~__label__~sep=~/n ~#~ ~_~---~"
    '{~}~[~]~:~"text":~"label":~null~NaN~1e999~"\\ud800"~\0~\ufeff~1\t我\t_\tn\t_\t_\t_\t_\t_\t_',
)
_MARKUP = re.split(
    "~",
    "<p>~</p>~<br/>~<table>~</table>~<tr>~<td>~<td rowspan=3 colspan=2>~<pre>~<rt>~"
    "<note>~</note>~<TEI>~</TEI>~<choice>~&amp;~&KR0012;~#+TITLE: a\n~<pb:1>~¶~(注/文)~** ~"
    "<![CDATA[~]]>~<img alt='山'/>~<a href='#n'>[1]</a>~<p id='n'>~<ol class='footnotes'>~<li>~<h1>~"
    "<g ref='#a'/>~<unclear>~</unclear>~<div>~</div>~<head>~</head>~T01n0001_p0001a01║~[口*爾]~[01]~"
    "\n~label~text~文言~之乎者也。~ ~山高水长",
)
_RTF_WORDS = re.split(
    "~",
    r"{~{~}~}~\par ~\u-10174?~\u23665~\uc2~\uc-1~\'c9~\'bd~\f1~\fcharset136~\fcharset78~\ansicpg7~\bin3 ~"
    r"\*~\fldinst ~EQ \\o(a,b)~\fldrslt ~\shptxt ~\listtext ~\v ~\deleted ~\s1~\outlinelevel0~\dbch~\pict~a",
)
_MAIL_WORDS = re.split(
    "~",
    "\n~\n~--a\n~--a--~Content-Type: text/html~Content-Type: multipart/related; boundary=a~; charset=~"
    "gbk~utf-16~hex~Content-Transfer-Encoding: ~base64~quoted-printable~=E5~<p>山",
)
_WORDS_BY_SUFFIX = {
    **dict.fromkeys((".epub", ".html", ".xls", ".xml", ".org"), _MARKUP),
    ".rtf": _RTF_WORDS,
    ".mht": _MAIL_WORDS,
}
_WRAPPERS = {
    ".rtf": b"{\\rtf1 %b}}}",
    ".mht": b"MIME-Version: 1.0\nContent-Type: multipart/related; boundary=a\n\n--a\n%b",
}
_WORD_TAGS = re.split(
    "~",
    "p~r~t~t~del~txbxContent~AlternateContent~Choice~Fallback~vanish~instrText~sym char='F081'~"
    "sym char='D800'~fldChar fldCharType='begin'~fldChar fldCharType='separate'~fldChar fldCharType='end'~"
    "pPr~rPr~tc~sdt~sdtContent~showingPlcHdr~altChunk id='a'~numId val='1'~outlineLvl val='0'~pic~"
    r"fldSimple instr='EQ \o(a,b)'",
)
_KEYS = [
    "text",
    "label",
    "data",
    "columns",
    "index",
    "train",
    "annotations",
    "result",
    "value",
    "choices",
    "cats",
    "paragraphs",
    "raw",
    "answer",
    "0",
    "1",
]
_SUFFIXES = [
    ".csv",
    ".tsv",
    ".txt",
    ".json",
    ".jsonl",
    ".conllu",
    ".docx",
    ".zip",
    ".tar",
    ".epub",
    ".html",
    ".xls",
    ".xml",
    ".org",
    ".shapes",
    ".rtf",
    ".mht",
    ".doc",
]


def _zipped(members: dict[str, bytes], comment: bytes = b"") -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.comment = comment
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


@cache
def _members(preset: str) -> dict[str, bytes]:
    """Return the files inside a small model of this preset."""
    model = train(_ROWS, presets.recipes(preset, {})[preset])
    with zipfile.ZipFile(io.BytesIO(model_file.dumps(model))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _altered(name: str, content: bytes, choose: Any) -> bytes:
    """Return the content with one JSON value replaced by an odd one, or with a few bytes overwritten."""
    if name.endswith(".json"):
        whole = node = json.loads(content)
        while node:
            key = choose.PickValueInList(list(node) if isinstance(node, dict) else list(range(len(node))))
            if not isinstance(node[key], dict | list) or not choose.ConsumeIntInRange(0, 5):
                node[key] = choose.PickValueInList(_ODD_VALUES)
                break
            node = node[key]
        return json.dumps(whole).encode()
    place = choose.ConsumeIntInRange(0, len(content))
    patch = choose.ConsumeBytes(choose.ConsumeIntInRange(1, 4))
    return content[:place] + patch + content[place + len(patch) :]


def fuzz_models(data: bytes) -> None:
    """Alter a real model and seal it again, as someone who forges one would. Then load and use it."""
    choose = atheris.FuzzedDataProvider(data)
    members = dict(_members(choose.PickValueInList(["fast", "spam", "language", "wenyan"])))
    for name in {choose.PickValueInList([*members, *["wenbai.json"] * 5]) for _ in range(2)}:
        members[name] = _altered(name, members[name], choose)
    body = _zipped(members, bytes(64))[:-64]
    try:
        model = model_file.loads(body + model_archive._seal(body))
    except InputError:
        return
    text = "学而时习之。我们今天去了公园 go word1"
    with suppress(InputError):
        json.dumps(model.classify([text, ""])[0].probabilities, allow_nan=False)
        classify_document(model, text, unit="clause", neighbours=True).verdicts()
        Classifier(model, "", LIMITS).evidence(text)
        Classifier(model, "", LIMITS).keywords(model.labels[0])


def _content(suffix: str, data: bytes) -> bytes:
    """Turn the fuzzer's bytes into a file of the format that the suffix names."""
    choose = atheris.FuzzedDataProvider(data)
    words = _WORDS_BY_SUFFIX.get(suffix, _WORDS)
    content = b"".join(words[byte % len(words)].encode() if byte < 240 else bytes([byte]) for byte in data)
    if suffix == ".shapes":
        return json.dumps({"data": _value(choose)} if len(data) % 2 else {"0": _value(choose)}).encode()
    if suffix in _WRAPPERS:
        return _WRAPPERS[suffix] % content
    if suffix == ".doc":
        return f"<wordDocument>{_elements(choose)}</wordDocument>".encode()
    if suffix == ".docx":
        return _zipped({"word/document.xml": f"<document>{_elements(choose)}</document>".encode()})
    if suffix == ".epub":
        index = b'<a><rootfile full-path="META-INF/container.xml"/>'
        index += b'<item id="1" href="../p"/><itemref idref="1"/></a>'
        return _zipped({"META-INF/container.xml": _altered("", index, choose), "p": content})
    if suffix == ".tar":
        header = tarfile.TarInfo("a/b.csv")
        header.size = len(content)
        return _altered("", header.tobuf() + content + bytes(2048), choose)
    return _altered("", _zipped({"a/b.csv": content}), choose) if suffix == ".zip" else content


def _value(choose: Any, depth: int = 0) -> Any:
    """Return a random JSON value."""
    kind = choose.PickValueInList(["odd", "word", "list", "object"] if depth < 7 else ["odd", "word"])
    size = choose.ConsumeIntInRange(0, 4)
    if kind == "odd":
        return choose.PickValueInList(_ODD_VALUES)
    if kind == "word":
        return choose.PickValueInList(_WORDS)
    if kind == "list":
        return [_value(choose, depth + 1) for _ in range(size)]
    return {choose.PickValueInList(_KEYS): _value(choose, depth + 1) for _ in range(size)}


def _elements(choose: Any, depth: int = 0) -> str:
    """Return random nested elements of a Word document."""
    count = choose.ConsumeIntInRange(0, 4) if depth < 6 else 0
    tags = [choose.PickValueInList(_WORD_TAGS) for _ in range(count)]
    inside = "".join(f"<{tag}>{_elements(choose, depth + 1)}</{tag.split()[0]}>" for tag in tags)
    return inside or choose.PickValueInList(["之", r"EQ \o(\s\up 9(", "a),", ")"])


def fuzz_readers(data: bytes) -> None:
    """Give one file to every reader.

    Most bytes stand for a word of some format, so that few inputs are refused at the first step.
    """
    suffix = _SUFFIXES[sum(data[:1]) % len(_SUFFIXES)]
    content = _content(suffix, data[1:])
    source = formats.Source(f"a{suffix}", lambda: io.BytesIO(content))
    readers: Iterable[Callable[[], object]] = (
        lambda: list(formats.read([source], formats.ReadOptions())),
        lambda: list(formats.read([source], formats.ReadOptions(header_row=2, label_from="header"))),
        lambda: Unwrapped([formats.read_text(source, encoding="gbk", mark_bad_bytes=True)]),
        lambda: formats.read_words(source),
        lambda: list(formats.read_lines(source.open())),
        lambda: list(read_tagged(source, encoding=None, limits=LIMITS)),
        lambda: _as_data_table(source),
        lambda: _written_back(source),
    )
    for read in readers:
        with suppress(InputError):
            read()


def _as_data_table(source: formats.Source) -> None:
    table = read_data_table(source, encoding=None, limits=LIMITS)
    kinds = [table_lab.guess_kind(table, column) for column in range(len(table.names))]
    table_lab.fit(table, table_lab.guess_target(table), kinds, 0, smooth_prior=False).cross_validated()


def _written_back(source: formats.Source) -> None:
    with open_grids([source], formats.ReadOptions(), LIMITS, lambda message: None) as files:
        for file in files:
            table = TableFile(file, FilterParams(AnnotationParams(), formats.ReadOptions(), LIMITS))
            table.write(lambda blocks, wanted: map(_all_kept, blocks), Output(io.BytesIO(), ""), None)


def _all_kept(block: TextBlock) -> AnnotationColumns:
    rows = len(block.parsed().texts)
    return AnnotationColumns([None] * rows, ["a"] * rows, [1.0] * rows, [True] * rows, [""] * rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    atheris.Setup([sys.argv[0], *sys.argv[2:]], {"models": fuzz_models, "readers": fuzz_readers}[sys.argv[1]])
    atheris.Fuzz()
