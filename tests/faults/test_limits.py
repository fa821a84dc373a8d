"""Each limit at its default, in processes that have little memory and time."""

import gzip
import http.client
import io
import os
import subprocess
import sys
import zipfile

import httpx
import psutil
import pytest
from xlsxwriter import Workbook

from classifier.workflows import built_in
from tests.needs import missing
from tests.processes import MANAGE, running_site
from tests.samples import zipped

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}


def cap(pid):
    if sys.platform != "linux":
        missing("needs Linux, to limit a running process")
    psutil.Process(pid).rlimit(psutil.RLIMIT_AS, (2**30, 2**30))
    psutil.Process(pid).rlimit(psutil.RLIMIT_CPU, (30, 30))


def claiming_too_much(files):
    """An archive whose last member says that it unpacks to 3 GB."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        archive.filelist[-1].file_size = 3 * 2**30
    return out.getvalue()


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def workbook(far_corner=False):
    with Workbook(out := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["label", "text"])
        sheet.write(*((2**20 - 1, 2**14 - 1) if far_corner else (1, 1)), "之")
    return out.getvalue()


def model_with_a_huge_member():
    out = io.BytesIO()
    with (
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("wenbai.json", "w") as member,
    ):
        for _ in range(1100):
            member.write(b" " * 2**20)
    return out.getvalue()


READ = "import_corpus", "--dry-run"
CASES = {
    "a long line": (["classify"], "a.txt", lambda: "之".encode() * 1_000_001, "1,000,000"),
    "an endless line": (["classify"], "a.txt", lambda: b"a" * 2**28, "1,000,000"),
    "a long document": (["classify", "--document"], "a.txt", lambda: b"a. " * 2**25, "1,000,000"),
    "an endless cell": (
        READ,
        "a.csv.gz",
        lambda: gzip.compress(b'label,text\na,"' + b"a\n" * 2**24) * 20,
        "a.csv",
    ),
    "a gzip that unpacks too far": (READ, "a.txt.gz", lambda: gzip.compress(b"a" * 2**25) * 70, "limit"),
    "a zip that unpacks too far": (READ, "a.zip", lambda: claiming_too_much({"a.txt": "之"}), "2,048 MB"),
    "a workbook that unpacks too far": (
        READ,
        "a.xlsx",
        lambda: claiming_too_much(members(workbook())),
        "2,048 MB",
    ),
    "a workbook with a far corner": (READ, "a.xlsx", lambda: workbook(far_corner=True), "a.xlsx"),
    "a far corner that the sheet does not declare": (
        READ,
        "a.xlsx",
        lambda: zipped(
            {n: part.replace(b"<dimension", b"<other") for n, part in members(workbook(True)).items()}
        ),
        "spans too many cells",
    ),
    "too many files": (READ, "a.zip", lambda: zipped(dict.fromkeys(map(str, range(200_001)), "")), "200,000"),
    "a path outside": (READ, "a.zip", lambda: zipped({"../../a.txt": "之"}), "outside"),
    "too many classes": (
        ["train", "--out", "model"],
        "a.tsv",
        lambda: ("label\ttext\n" + "".join(f"c{n}\t之\n" for n in range(100_000))).encode(),
        "more than 1000",
    ),
    "a model that unpacks too far": (
        ["classify", "--model"],
        "model",
        lambda: claiming_too_much(members(built_in.PATHS["classic"].read_bytes())),
        "damaged",
    ),
    "a model with a huge header": (["classify", "--model"], "model", model_with_a_huge_member, "damaged"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_file_past_a_limit_is_refused_in_words(case, tmp_path):
    arguments, name, content, cause = CASES[case]
    (tmp_path / name).write_bytes(content())
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(
        [*MANAGE, *arguments, name], cwd=tmp_path, env=os.environ | ONE_THREAD, **pipes
    ) as process:
        cap(process.pid)
        said = process.communicate()[0].decode()
    (tmp_path / name).unlink()
    assert (process.returncode, cause in said, "Traceback" in said) == (1, True, False), said[-500:]


def test_a_request_past_a_limit_is_refused_and_the_site_goes_on(tmp_path):
    with (
        running_site(tmp_path, **ONE_THREAD) as site,
        httpx.Client(base_url=site.url, trust_env=False) as visitor,
    ):
        cap(site.process.pid)
        for texts in (["之"] * 10_001, ["之" * 1_000_001], ["a" * 900_000] * 12):
            answer = visitor.post("/api/v1/classify", json={"texts": texts})
            assert (answer.status_code, list(answer.json())) == (413, ["error"])
        for texts in (["之"] * 10_000, ["之乎" * 500_000]):
            assert len(visitor.post("/api/v1/classify", json={"texts": texts}).json()["results"]) == len(
                texts
            )

        upload = http.client.HTTPConnection(visitor.base_url.host, visitor.base_url.port, timeout=10)
        upload.request("POST", "/report/", headers={"Content-Length": str(600 * 2**20)})
        assert upload.getresponse().status == 413
        upload.close()

        statuses = [visitor.post("/api/v1/classify", json={"texts": []}).status_code for _ in range(600)]
        assert statuses == [200] * 595 + [429] * 5
        assert visitor.get("/healthz").status_code == 200
