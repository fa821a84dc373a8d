"""Model-written comments that are about any of three topics, and a labeller who knows which."""

import random

from classifier.models import Answer, Decision, Row
from classifier.services.cards import dealing
from classifier.services.corpora import corpora, label_sets, rows
from classifier.services.labelling import classes
from classifier.services.labelling.queue import QueueDeck
from tests.labelling import DISHES, run_jobs, take

TOPICS = {
    "口味": ["很好吃", "太咸了", "味道正宗"],
    "配送": ["送得快", "等了半天", "骑手迷路"],
    "价格": ["十分实惠", "涨价不少", "有优惠券"],
}
SEED_WORDS = [("口味", "好吃"), ("配送", "骑手"), ("价格", "实惠")]
_FILLERS = ["今天中午", "昨天晚上", "周末在家", "加班时候", "朋友推荐", "第二回点"]


def _comments(count=300):
    """Text: labels. Each topic is in four comments of ten, so about a fifth have none."""
    chance, found = random.Random(0), {}
    while len(found) < count:
        topics = tuple(topic for topic in sorted(TOPICS) if chance.random() < 0.4)
        parts = [
            *chance.sample(_FILLERS, 2),
            chance.choice(DISHES),
            *(chance.choice(TOPICS[t]) for t in topics),
        ]
        found["，".join(parts)] = topics
    return found


LABEL_SETS = _comments()


def labelling_of(team, overlap=0, names=TOPICS):
    team.project.role = 3
    corpus = corpora.create_corpus(team.project, user=team.owner, name="Topics", is_multi_label=True)
    added = [
        ("", Row(text=text, columns={"city": "南北"[place % 2]})) for place, text in enumerate(LABEL_SETS)
    ]
    rows.add_rows(corpus, added, user=team.owner)
    named = [classes.NamedClass(name) for name in names]
    labelling = classes.set_classes(corpus, user=team.owner, classes=named, overlap=overlap, version=0)
    labelling.seed = 1
    labelling.save()
    return labelling


def label(labelling, user, count=1, say=LABEL_SETS.get):
    """Answer the user's next cards in the queue, and return what was shown."""
    deck, shown = QueueDeck(labelling), []
    for _ in range(count):
        shown.append(take(deck, user))
        row = shown[-1].row
        answer = Answer(
            user=user, decision=Decision.LABELLED, label=label_sets.named(deck.corpus, say(row.text))
        )
        dealing.give(deck, answer, row_id=row.pk, version=row.version)
    run_jobs()
    return shown
