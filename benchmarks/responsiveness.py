"""Light pages on a site of this benchmark's own, on loopback, while visitors send it large files."""

import socket
import statistics
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import httpx

from benchmarks import data
from benchmarks.measuring import Targets, seconds, timed
from benchmarks.site import User, running_site

REQUESTS = 16
FILE_BYTES = 23_000_000
PAGE_BYTES = 1_000_000


def rows(size: int) -> bytes:
    lines = "".join(f"{label}\t{text}\n" for label, text in data.wenyan_dev("independent")).encode()
    return lines * (size // len(lines))


def visitors_report(user: User) -> Callable[[], int]:
    """Return a function that sends a large file for a report, and gives the status.

    The client is a bare socket, so that it leaves the cores to the site.
    """
    token = user.http.cookies["csrftoken"]
    url = user.http.base_url.join("/report/")
    headers = {"Cookie": f"csrftoken={token}", "X-CSRFToken": token}
    request = httpx.Request("POST", url, headers=headers, files={"uploads": ("rows.tsv", rows(FILE_BYTES))})
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    whole = f"POST {url.path} HTTP/1.1\r\n{head}\r\n".encode() + request.read()

    def send() -> int:
        with socket.create_connection((url.host, url.port or 80)) as connection:
            connection.sendall(whole)
            return int(connection.recv(64).split()[1])

    return send


def times_of(user: User, pages: list[str], goes_on: Callable[[int], bool]) -> list[list[float]]:
    """Open the pages in rounds while `goes_on(rounds so far)` holds, and return each page's times."""
    rounds: list[list[float]] = []
    while goes_on(len(rounds)):
        rounds.append([seconds(partial(user.open, page)) for page in pages])
    return [list(times) for times in zip(*rounds, strict=True)]


def light_pages(targets: Targets, user: User) -> None:
    project = user.new_project()
    corpus = user.import_files(project, {"rows.tsv": rows(2_000_000)}).corpus
    pages = ["/healthz", "/", corpus]
    send = visitors_report(user)
    idle = times_of(user, pages, lambda rounds: rounds < 60)
    with ThreadPoolExecutor(REQUESTS) as threads:
        sent = [threads.submit(send) for _ in range(REQUESTS)]
        loaded = times_of(user, pages, lambda _: not all(call.done() for call in sent))
    for page, before, during in zip(pages, idle, loaded, strict=True):
        usual, middle = statistics.median(before), statistics.median(during)
        detail = f"idle {1000 * usual:.1f} ms; median {middle / usual:.1f}×, worst {max(during) / usual:.0f}×"
        targets.at_most(f"{page}, mean time against idle", statistics.mean(during) / usual, 5, detail)
    statuses = Counter(call.result() for call in sent)
    targets.at_least("Reports that were made", statuses[200], 1, f"busy {statuses[503]}")


def first_views(targets: Targets, user: User) -> None:
    novel = "\n".join(text for _, text in data.wenyan_dev("independent") * 99)[:999_999]
    for name, text in (("A novel's length", novel), ("500,000 short lines", "之\n" * 500_000)):
        upload = {"file": ("book.txt", text.encode())}
        page, spent = timed(partial(user.post, "/document/", upload, unit="sentence", neighbours="on"))
        assert 'id="pieces"' in page.text
        targets.at_most(f"{name}, MB in the first view", len(page.content) / PAGE_BYTES, 1, f"{spent:.1f} s")


def main() -> None:
    targets = Targets()
    unlimited = {"NBSITE_MAX_VISITOR_REQUESTS_PER_MINUTE": str(10**9)}
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder), **unlimited) as (user, _):
        light_pages(targets, user)
        first_views(targets, user)
    targets.exit()


if __name__ == "__main__":
    main()
