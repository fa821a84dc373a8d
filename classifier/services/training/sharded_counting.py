"""Counts a large training's rows on several workers. Each adds up its shards, and sends one result."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import msgspec
import numpy as np
from django.conf import settings
from django.db.models import Max, Min

from classifier.engine.examples import Example
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.positions import titled
from classifier.engine.training.fitting import CountAccumulator, PartialCounts, is_shardable
from classifier.engine.training.seen_texts import SeenTexts
from classifier.models import Corpus, Job, Row, Shard, Split
from classifier.services.corpora import corpora
from classifier.services.db.snapshots import Snapshot, snapshot
from classifier.services.db.storage import read_whole
from classifier.services.jobs import workers
from classifier.services.jobs.runner import Run
from classifier.services.jobs.shards import ShardLease, invite_workers, sharing

_MIN_SHARDS = 6
# A helper leaves the job's own worker these to count, while it packs and sends its result.
_LAST_SHARDS = 3
# Counting fills this share of a training's progress bar.
COUNTED_AT = 0.5


class _Part(msgspec.Struct, omit_defaults=True):
    """A shard's rows: those of one corpus, with ids from `start` up to but not including `end`."""

    corpus_id: int
    start: int
    end: int
    # Only the first shard has these. The recipe travels, since a list may be edited before a helper begins.
    recipe: Recipe | None = None
    revisions: dict[int, int] = {}  # of each corpus, by its id


class _HelperResult(NamedTuple):
    counts: PartialCounts
    fingerprints: bytes
    has_titles: bool


def is_worth_it(recipes: Mapping[str, Recipe], sources: Sequence[Corpus]) -> bool:
    """Return whether the training is large, can be counted in parts, and has other workers to help."""
    is_large = corpora.size_of(corpus.pk for corpus in sources) >= _MIN_SHARDS * settings.SHARD_CHARACTERS
    return (
        is_large
        and len(recipes) == 1
        and all(map(is_shardable, recipes.values()))
        and workers.workers_alive() > 1
    )


def count_in_shards(
    run: Run, database: Snapshot, sources: Sequence[Corpus], recipe: Recipe, seen: SeenTexts
) -> CountAccumulator:
    """Share out the training rows, count those that no helper takes, and return everyone's counts."""
    accumulator = _new_accumulator(database, sources, recipe)
    with sharing(run) as lease:
        shard_count = _create_shards(run, database, sources, recipe)
        invite_workers(run.job)
        counted_here: set[int] = set()
        while True:
            taken_count = lease.shards.exclude(holder="").count()
            run.report(Job.Stage.COUNTING, COUNTED_AT * taken_count / shard_count)
            if shard := lease.take_next():
                accumulator.add(seen.noting(_examples(database, shard)))
                counted_here.add(shard.pk)
            elif len(counted_here) + lease.shards.filter(done=True).count() == shard_count:
                break
            else:
                lease.wait()
        for shard in run.job.shards.filter(attempt=run.job.attempt).exclude(result=""):
            result = msgspec.msgpack.decode(read_whole(shard.result), type=_HelperResult)
            accumulator.absorb(result.counts)
            seen.add(np.frombuffer(result.fingerprints, "<i8"), has_titles=result.has_titles)
    return accumulator


def help_count(lease: ShardLease) -> None:
    """Count free shards of another worker's training, and deliver their sum."""
    first_shard = lease.shards.first()
    if not first_shard:
        return
    first_part = msgspec.convert(first_shard.part, _Part, str_keys=True)
    assert first_part.recipe
    taken = []
    seen = SeenTexts()
    with snapshot() as database:
        # Its rows must be those that the job's own worker sees. After an edit, that one counts alone.
        sources = corpora.corpora_in(database, lease.job.project, list(first_part.revisions))
        if _revisions(sources) != first_part.revisions:
            return
        accumulator = _new_accumulator(database, sources, first_part.recipe)
        while shard := lease.take_next(leaving=_LAST_SHARDS):
            accumulator.add(seen.noting(_examples(database, shard)))
            taken.append(shard)
    if taken:
        result = _HelperResult(accumulator.packed(), seen.fingerprints().tobytes(), seen.has_titles)
        lease.deliver(taken, msgspec.msgpack.encode(result))


def _new_accumulator(database: Snapshot, sources: Sequence[Corpus], recipe: Recipe) -> CountAccumulator:
    return CountAccumulator(recipe, settings.LIMITS.classes, corpora.picked_texts(database, sources))


def _revisions(sources: Sequence[Corpus]) -> dict[int, int]:
    return {corpus.pk: corpus.revision for corpus in sources}


def _create_shards(run: Run, database: Snapshot, sources: Sequence[Corpus], recipe: Recipe) -> int:
    """Store a shard for each part of the corpora, and return how many there are."""
    parts = [part for corpus in sources for part in _parts(database, corpus)]
    parts[0].recipe = recipe
    parts[0].revisions = _revisions(sources)
    with run.writing():
        Shard.objects.bulk_create(
            Shard(job=run.job, attempt=run.job.attempt, part=msgspec.to_builtins(part)) for part in parts
        )
    return len(parts)


def _parts(database: Snapshot, corpus: Corpus) -> list[_Part]:
    """Cut the corpus's row ids into equal ranges, of about one shard's worth of text each."""
    rows = database.of(Row.objects.filter(corpus=corpus))
    ids = rows.aggregate(first=Min("pk", default=0), last=Max("pk", default=0))
    span = ids["last"] + 1 - ids["first"]
    count = corpora.size_of([corpus.pk]) // settings.SHARD_CHARACTERS + 1
    bounds = [ids["first"] + span * number // count for number in range(count + 1)]
    return [_Part(corpus.pk, start, end) for start, end in pairwise(bounds)]


def _examples(database: Snapshot, shard: Shard) -> Iterator[Example]:
    part = msgspec.convert(shard.part, _Part, str_keys=True)
    corpus = Corpus(pk=part.corpus_id)
    rows = corpus.rows.filter(corpora.labelled(Split.TRAIN), pk__lt=part.end)
    fields = "label", "title", "text"
    for label, title, text in corpora.stream(database, corpus, rows, *fields, first=part.start):
        yield label, titled(title, text)
