"""50 clients classify on a site of this benchmark's own, on loopback, while its worker trains."""

import asyncio
import json
import tempfile
import time
from collections import Counter
from itertools import cycle
from pathlib import Path

from benchmarks import data
from benchmarks.measuring import Targets
from benchmarks.site import running_site

CLIENTS = 50
SECONDS = 60
TRAININGS = 4  # in a row, since one is over before the clients are


async def ask(port: int, requests: list[bytes], seconds: int) -> Counter[bytes]:
    """Send the requests in turn, and count the statuses. Bare sockets leave the cores to the site."""
    statuses: Counter[bytes] = Counter()
    queue = cycle(requests)
    end = time.monotonic() + seconds

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while time.monotonic() < end:
            writer.write(next(queue))
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(head.split(b"Content-Length: ")[1].split()[0]))
            statuses[head.split()[1]] += 1
        writer.close()

    await asyncio.gather(*(client() for _ in range(CLIENTS)))
    return statuses


def classify_request(text: str) -> bytes:
    body = json.dumps({"texts": [text]})
    head = "POST /api/v1/classify HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
    return f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


def main() -> None:
    targets = Targets()
    unlimited = {"NBSITE_MAX_VISITOR_REQUESTS_PER_MINUTE": str(10**9)}
    requests = [classify_request(text) for _, text in data.wenyan_dev("independent")]
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder), **unlimited) as (user, _):
        project = user.new_project()
        corpus = user.import_files(
            project, {path.name: path.read_bytes() for path in data.WENYAN_TRAIN.iterdir()}
        ).corpus
        jobs = [user.train(project, [corpus], "wenyan") for _ in range(TRAININGS)]
        port = user.http.base_url.port or 80
        health = asyncio.run(ask(port, [b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"], SECONDS // 3))
        verdicts = asyncio.run(ask(port, requests, SECONDS))
        assert 'id="progress"' in user.http.get(jobs[-1]).text, "the training did not last"
    rate = verdicts.total() / SECONDS
    health_rate = health.total() / (SECONDS // 3)
    targets.at_least(
        "Rate, against /healthz's", rate / health_rate, 1 / 3, f"{rate:.0f}/s, {health_rate:.0f}/s"
    )
    targets.at_most("Errors", verdicts.total() - verdicts[b"200"], 0)
    targets.exit()


if __name__ == "__main__":
    main()
