"""A project's multi-label corpus and model, of model-written reviews."""

from classifier.models import Row
from classifier.services.corpora import corpora, multi_label_rows, row_counts
from classifier.services.db.snapshots import snapshot
from classifier.services.trained_models import trained_models
from tests.multi_label_reviews import model_bytes

REVIEWS = [
    (("口味", "配送"), "菜很香，送得也快"),
    (("口味",), "汤太咸了"),
    (("价格", "口味", "配送"), "便宜好吃，半小时就到"),
    (("价格", "配送"), "又贵又慢"),
    ((), "今天下雨"),
    (None, "还没吃"),
]


def corpus_of(team, examples=REVIEWS, name="Reviews", **fields):
    corpus = corpora.create_corpus(team.project, user=team.owner, name=name, is_multi_label=True)
    add(team, corpus, examples, **fields)
    return corpus


def add(team, corpus, examples, **fields):
    named_rows = [(names, Row(text=text, **fields)) for names, text in examples]
    return multi_label_rows.add_rows(corpus, named_rows, user=team.owner)


def uploaded(team, **options):
    return trained_models.upload_model(team.project, user=team.owner, name="M", data=model_bytes(**options))


def sets_in(corpus, **conditions):
    """Return each row's label set, after checking that the stored counts describe the rows."""
    assert row_counts.stored(corpus) == row_counts.count(corpus.rows)
    with snapshot() as moment:
        return [
            names for (names,) in corpora.stream(moment, corpus, corpus.rows.filter(**conditions), "labels")
        ]
