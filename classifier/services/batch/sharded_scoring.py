"""Classifies a large file's texts on several workers, while its own worker reads and writes the rows."""

import time
from collections import deque
from collections.abc import Callable, Iterator

import msgspec
from django.conf import settings
from django.core.files.base import ContentFile

from classifier.common.chunking import chunks
from classifier.engine.scoring.model import Model
from classifier.models import Shard
from classifier.services.db.storage import read_whole, stored_unless_error
from classifier.services.jobs import workers
from classifier.services.jobs.runner import Run
from classifier.services.jobs.shards import ShardLease, invite_workers, sharing
from classifier.services.trained_models import candidates
from classifier.workflows.annotating.annotations import Annotation, AnnotationParams
from classifier.workflows.annotating.judging import annotate

_MAX_AHEAD = 4  # shards that are read and not yet written, whose rows wait in memory
_MAX_ROWS = 50_000
_IDLE_SECONDS = 3


def annotate_in_shards(
    run: Run,
    model: Model,
    texts: Iterator[str],
    params: AnnotationParams,
    *,
    on_rows: Callable[[int], None],
) -> Iterator[Annotation]:
    """Yield the texts' annotations in order. Idle workers may score the chunks that are read ahead."""
    if run.job.is_small or workers.workers_alive() < 2:
        yield from annotate(model, texts, params, on_rows)
        return
    waiting: deque[tuple[Shard, list[str]]] = deque()
    with sharing(run) as lease:

        def finish_oldest() -> Iterator[Annotation]:
            """Score the oldest shard here, or wait for the worker that has taken it."""
            shard, chunk = waiting.popleft()
            while not lease.take(shard):
                done = lease.shards.filter(pk=shard.pk, done=True).first()
                if done:
                    on_rows(len(chunk))
                    annotations = msgspec.msgpack.decode(read_whole(done.result), type=list[Annotation])
                    done.delete()
                    return iter(annotations)
                on_rows(0)  # This notices a cancelled job.
                lease.wait()
            shard.delete()
            return annotate(model, chunk, params, on_rows)

        parts = chunks(texts, str, characters=settings.SHARD_CHARACTERS // 2, rows=_MAX_ROWS)
        for number, chunk in enumerate(parts):
            shard = Shard(job=run.job, attempt=run.job.attempt, part=msgspec.to_builtins(params))
            given = msgspec.msgpack.encode([text.encode(errors="surrogatepass") for text in chunk])
            with stored_unless_error(shard.given, ContentFile(given)), run.writing():
                shard.save()
            waiting.append((shard, chunk))
            if number == 1:  # A file of one shard needs no help.
                invite_workers(run.job)
            if len(waiting) == _MAX_AHEAD:
                yield from finish_oldest()
        while waiting:
            yield from finish_oldest()


def help_annotate(lease: ShardLease) -> None:
    """Score shards of another worker's job, until none has come for a while."""
    assert lease.job.file
    model = candidates.model_of(lease.job.project, lease.job.file.model_key)
    busy_at = time.monotonic()
    while time.monotonic() < busy_at + _IDLE_SECONDS:
        if shard := lease.take_next():
            given = msgspec.msgpack.decode(read_whole(shard.given), type=list[bytes])
            texts = [text.decode(errors="surrogatepass") for text in given]
            annotations = annotate(model, texts, msgspec.convert(shard.part, AnnotationParams))
            lease.deliver([shard], msgspec.msgpack.encode(list(annotations)))
            busy_at = time.monotonic()
        else:
            time.sleep(0.05)
