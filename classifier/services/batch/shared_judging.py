"""Classifies a large file's texts on several workers, while its own worker reads and writes the rows."""

import time
from collections import deque
from collections.abc import Callable, Iterator

import msgspec
from django.conf import settings
from django.core.files.base import ContentFile

from classifier.engine.scoring.model import Model
from classifier.models import Shard
from classifier.services.batch.annotating import Added, judge, text_chunks
from classifier.services.jobs import jobs
from classifier.services.jobs.runner import Run
from classifier.services.jobs.shards import Hand, call_helpers, sharing
from classifier.services.trained_models import candidates
from classifier.storage import kept_if_done, read_whole

_MOST_AHEAD = 4  # shards that are read and not yet written, whose rows wait in memory
_MOST_ROWS = 50_000
_IDLE_SECONDS = 3


def judged_together(
    run: Run, model: Model, texts: Iterator[str], *, explained: bool, on_rows: Callable[[int], None]
) -> Iterator[Added]:
    if run.job.is_small or jobs.workers_alive() < 2:
        yield from judge(model, texts, explained=explained, on_rows=on_rows)
        return
    waiting: deque[tuple[Shard, list[str]]] = deque()
    with sharing(run) as hand:

        def oldest() -> Iterator[Added]:
            shard, chunk = waiting.popleft()
            while not hand.take(shard):
                if done := hand.shards.filter(pk=shard.pk, done=True).first():
                    on_rows(len(chunk))
                    verdicts = msgspec.msgpack.decode(read_whole(done.result), type=list[Added])
                    done.delete()
                    return iter(verdicts)
                on_rows(0)  # which notices a cancelled job
                hand.wait()
            shard.delete()
            return judge(model, chunk, explained=explained, on_rows=on_rows)

        for number, chunk in enumerate(text_chunks(texts, settings.SHARD_CHARACTERS // 2, _MOST_ROWS)):
            shard = Shard(job=run.job, attempt=run.job.attempt, part={"explained": explained})
            given = msgspec.msgpack.encode([text.encode(errors="surrogatepass") for text in chunk])
            with kept_if_done(shard.given, ContentFile(given)), run.writing():
                shard.save()
            waiting.append((shard, chunk))
            if number == 1:
                call_helpers(run.job)
            if len(waiting) == _MOST_AHEAD:
                yield from oldest()
        while waiting:
            yield from oldest()


def help_judge(hand: Hand) -> None:
    assert hand.job.file
    model, busy_at = candidates.model_of(hand.job.project, hand.job.file.model_key), time.monotonic()
    while time.monotonic() < busy_at + _IDLE_SECONDS:
        if shard := hand.take_next():
            given = msgspec.msgpack.decode(read_whole(shard.given), type=list[bytes])
            texts = [text.decode(errors="surrogatepass") for text in given]
            hand.deliver([shard], msgspec.msgpack.encode(list(judge(model, texts, **shard.part))))
            busy_at = time.monotonic()
        else:
            time.sleep(0.05)
