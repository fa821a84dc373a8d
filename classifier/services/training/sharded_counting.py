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
from classifier.engine.text.fingerprints import SeenTexts
from classifier.engine.text.positions import titled
from classifier.engine.training.fitting import CountAccumulator, PartialCounts, is_shardable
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


class _Result(NamedTuple):
    counts: PartialCounts
    fingerprints: bytes
    has_titles: bool


def is_worth_it(recipes: Mapping[str, Recipe], sources: Sequence[Corpus]) -> bool:
    is_large = corpora.size_of(corpus.pk for corpus in sources) >= _MIN_SHARDS * settings.SHARD_CHARACTERS
    return (
        is_large
        and len(recipes) == 1
        and all(map(is_shardable, recipes.values()))
        and workers.workers_alive() > 1
    )


def count_in_shards(
    run: Run, moment: Snapshot, sources: Sequence[Corpus], recipe: Recipe, seen: SeenTexts
) -> CountAccumulator:
    accumulator = CountAccumulator(recipe, settings.LIMITS.classes, corpora.picked_texts(moment, sources))
    with sharing(run) as lease:
        parts = [part for corpus in sources for part in _parts(moment, corpus)]
        # The recipe travels too, since a word list may be edited before a helper begins.
        parts[0]["recipe"] = msgspec.to_builtins(recipe)
        parts[0]["revisions"] = sorted([corpus.pk, corpus.revision] for corpus in sources)
        with run.writing():
            Shard.objects.bulk_create(
                Shard(job=run.job, attempt=run.job.attempt, part=part) for part in parts
            )
        invite_workers(run.job)
        counted: set[int] = set()
        while True:
            run.report(Job.Stage.COUNTING, 0.5 * lease.shards.exclude(holder="").count() / len(parts))
            if shard := lease.take_next():
                accumulator.add(seen.noting(_examples(moment, shard)))
                counted.add(shard.pk)
            elif len(counted) + lease.shards.filter(done=True).count() == len(parts):
                break
            else:
                lease.wait()
        for shard in run.job.shards.filter(attempt=run.job.attempt).exclude(result=""):
            result = msgspec.msgpack.decode(read_whole(shard.result), type=_Result)
            accumulator.absorb(result.counts)
            seen.add(np.frombuffer(result.fingerprints, "<i8"), has_titles=result.has_titles)
    return accumulator


def help_count(lease: ShardLease) -> None:
    if not (first := lease.shards.first()):
        return
    recipe = msgspec.convert(first.part["recipe"], Recipe)
    taken, seen = [], SeenTexts()
    with snapshot() as moment:
        # Its rows must be those that the job's own worker sees. After an edit, that one counts alone.
        sources = corpora.corpora_in(moment, lease.job.project, [pk for pk, _ in first.part["revisions"]])
        if sorted([corpus.pk, corpus.revision] for corpus in sources) != first.part["revisions"]:
            return
        accumulator = CountAccumulator(recipe, settings.LIMITS.classes, corpora.picked_texts(moment, sources))
        while shard := lease.take_next(leaving=_LAST_SHARDS):
            accumulator.add(seen.noting(_examples(moment, shard)))
            taken.append(shard)
    if taken:
        lease.deliver(
            taken,
            msgspec.msgpack.encode(
                _Result(accumulator.packed(), seen.fingerprints().tobytes(), seen.has_titles)
            ),
        )


def _parts(moment: Snapshot, corpus: Corpus) -> list[dict]:
    """Ranges of row ids."""
    ends = moment.of(Row.objects.filter(corpus=corpus)).aggregate(
        first=Min("pk", default=0), last=Max("pk", default=0)
    )
    count = corpora.size_of([corpus.pk]) // settings.SHARD_CHARACTERS + 1
    bounds = [ends["first"] + (ends["last"] + 1 - ends["first"]) * n // count for n in range(count + 1)]
    return [{"corpus": corpus.pk, "start": start, "end": end} for start, end in pairwise(bounds)]


def _examples(moment: Snapshot, shard: Shard) -> Iterator[Example]:
    corpus = Corpus(pk=shard.part["corpus"])
    rows = corpus.rows.filter(corpora.labelled(Split.TRAIN), pk__lt=shard.part["end"])
    fields = "label", "title", "text"
    for label, title, text in corpora.stream(moment, corpus, rows, *fields, first=shard.part["start"]):
        yield label, titled(title, text)
