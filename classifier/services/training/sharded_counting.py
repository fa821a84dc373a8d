"""Counts a large training's rows on several workers. Each adds up its shards, and sends one result."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import msgspec
import numpy as np
from django.conf import settings
from django.db.models import Max, Min

from classifier.engine.arrays import Integers
from classifier.engine.examples import Example
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.fingerprints import distinct, noting
from classifier.engine.text.positions import titled
from classifier.engine.training.fitting import Gathered, Gathering, is_divisible
from classifier.models import Corpus, Job, Row, Shard, Split
from classifier.services.corpora import corpora
from classifier.services.jobs import jobs
from classifier.services.jobs.runner import Run
from classifier.services.jobs.shards import Hand, call_helpers, sharing
from classifier.storage import read_whole

_LEAST_SHARDS = 6
# A helper leaves the job's own worker these to count, while it packs and sends its result.
_LAST_SHARDS = 3


class _Result(NamedTuple):
    gathered: Gathered
    fingerprints: bytes


def is_worth_it(recipes: Mapping[str, Recipe], sources: Sequence[Corpus]) -> bool:
    is_large = corpora.size_of(corpus.pk for corpus in sources) >= _LEAST_SHARDS * settings.SHARD_CHARACTERS
    return (
        is_large
        and len(recipes) == 1
        and all(map(is_divisible, recipes.values()))
        and jobs.workers_alive() > 1
    )


def gathered_together(run: Run, sources: Sequence[Corpus], recipe: Recipe, seen: list[Integers]) -> Gathering:
    gathering = Gathering(recipe, settings.LIMITS.classes)
    with sharing(run) as hand:
        parts = [part for corpus in sources for part in _parts(corpus)]
        # The recipe travels too, since a word list may be edited before a helper begins.
        parts[0]["recipe"] = msgspec.to_builtins(recipe)
        with run.writing():
            Shard.objects.bulk_create(
                Shard(job=run.job, attempt=run.job.attempt, part=part) for part in parts
            )
        call_helpers(run.job)
        counted: set[int] = set()
        while True:
            run.report(Job.Stage.COUNTING, 0.6 * hand.shards.exclude(holder="").count() / len(parts))
            if shard := hand.take_next():
                gathering.add(noting(_examples(shard), seen))
                counted.add(shard.pk)
            elif len(counted) + hand.shards.filter(done=True).count() == len(parts):
                break
            else:
                hand.wait()
        for shard in run.job.shards.filter(attempt=run.job.attempt).exclude(result=""):
            result = msgspec.msgpack.decode(read_whole(shard.result), type=_Result)
            gathering.absorb(result.gathered)
            seen.append(np.frombuffer(result.fingerprints, "<i8"))
    return gathering


def help_count(hand: Hand) -> None:
    if not (first := hand.shards.first()):
        return
    gathering = Gathering(msgspec.convert(first.part["recipe"], Recipe), settings.LIMITS.classes)
    taken, seen = [], list[Integers]()
    while shard := hand.take_next(leaving=_LAST_SHARDS):
        gathering.add(noting(_examples(shard), seen))
        taken.append(shard)
    if taken:
        hand.deliver(taken, msgspec.msgpack.encode(_Result(gathering.packed(), distinct(seen).tobytes())))


def _parts(corpus: Corpus) -> list[dict]:
    """Ranges of row ids."""
    ends = Row.objects.filter(corpus=corpus).aggregate(first=Min("pk", default=0), last=Max("pk", default=0))
    count = corpora.size_of([corpus.pk]) // settings.SHARD_CHARACTERS + 1
    bounds = [ends["first"] + (ends["last"] + 1 - ends["first"]) * n // count for n in range(count + 1)]
    return [{"corpus": corpus.pk, "start": start, "end": end} for start, end in pairwise(bounds)]


def _examples(shard: Shard) -> Iterator[Example]:
    for corpus in Corpus.objects.filter(pk=shard.part["corpus"]):
        rows = corpus.rows.filter(corpora.labelled(Split.TRAIN), pk__lt=shard.part["end"])
        for label, title, text in corpora.stream(
            corpus, rows, "label", "title", "text", first=shard.part["start"]
        ):
            yield label, titled(title, text)
