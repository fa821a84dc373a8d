"""Classifies a large file's texts on several workers, while its own worker reads and writes the rows."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator

import msgspec
from django.conf import settings
from django.core.files.base import ContentFile

from classifier.engine.multi_label.model import AnyModel
from classifier.models import Shard
from classifier.services.db.storage import read_whole, stored_unless_error
from classifier.services.jobs import workers
from classifier.services.jobs.runner import Run
from classifier.services.jobs.shards import ShardLease, invite_workers, sharing
from classifier.services.trained_models import candidates
from classifier.workflows.annotating.annotations import AnnotationColumns, AnnotationParams
from classifier.workflows.annotating.judges import fitted
from classifier.workflows.filtering.pipeline import (
    BlockFilter,
    FilteredBlock,
    TextBlock,
    TextRows,
    in_this_process,
    judge_texts,
)

_MAX_AHEAD = 4  # shards that are read and not yet written, whose rows wait in memory
_IDLE_SECONDS = 3


def filter_in_shards(
    run: Run,
    model: AnyModel,
    work: BlockFilter,
    blocks: Iterable[TextBlock],
    *,
    on_wait: Callable[[], object],
) -> Iterator[FilteredBlock]:
    """Yield the blocks' results in order. Idle workers may score the blocks that are read ahead."""
    if run.job.is_small or workers.workers_alive() < 2:
        yield from in_this_process(model, work, blocks)
        return
    waiting: deque[tuple[Shard, TextRows]] = deque()
    with sharing(run) as lease:

        def finish_oldest() -> FilteredBlock:
            """Score the oldest shard here, or wait for the worker that has taken it."""
            shard, rows = waiting.popleft()
            while not lease.take(shard):
                done = lease.shards.filter(pk=shard.pk, done=True).first()
                if done:
                    columns = msgspec.msgpack.decode(read_whole(done.result), type=AnnotationColumns)
                    done.delete()
                    return work.finish(rows, columns)
                on_wait()  # This notices a cancelled job.
                lease.wait()
            shard.delete()
            return work(model, rows)

        for number, block in enumerate(blocks):
            rows = block.parsed()
            shard = Shard(
                job=run.job, attempt=run.job.attempt, part=msgspec.to_builtins(work.params.annotation)
            )
            given = msgspec.msgpack.encode([text.encode(errors="surrogatepass") for text in rows.texts])
            with stored_unless_error(shard.given, ContentFile(given)), run.writing():
                shard.save()
            waiting.append((shard, rows))
            if number == 1:  # A file of one shard needs no help.
                invite_workers(run.job)
            if len(waiting) == _MAX_AHEAD:
                yield finish_oldest()
        while waiting:
            yield finish_oldest()


def help_annotate(lease: ShardLease) -> None:
    """Score shards of another worker's job, until none has come for a while."""
    assert lease.job.file
    model = candidates.any_model_of(lease.job.project, lease.job.file.model_key)
    busy_at = time.monotonic()
    while time.monotonic() < busy_at + _IDLE_SECONDS:
        if shard := lease.take_next():
            given = msgspec.msgpack.decode(read_whole(shard.given), type=list[bytes])
            texts = [text.decode(errors="surrogatepass") for text in given]
            wanted = fitted(model, msgspec.convert(shard.part, AnnotationParams))
            lease.deliver([shard], msgspec.msgpack.encode(judge_texts(model, texts, wanted, settings.LIMITS)))
            busy_at = time.monotonic()
        else:
            time.sleep(0.05)
