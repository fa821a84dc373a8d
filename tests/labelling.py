"""Model-written comments on meals, made from parts, and a labeller who knows their classes."""

import random
from typing import NamedTuple

from classifier.models import Answer, Card, Decision, Job, Row
from classifier.services.cards import dealing
from classifier.services.corpora import corpora, labels, rows
from classifier.services.labelling import classes, learning
from classifier.services.labelling.queue import QueueDeck
from tests.workers import ran

WORDS = {
    "好评": [
        "很好吃",
        "送得快",
        "分量足",
        "态度好",
        "还会再点",
        "十分新鲜",
        "价格实惠",
        "包装干净",
        "味道正宗",
    ],
    "差评": [
        "太难吃",
        "等了半天",
        "分量少",
        "态度差",
        "再也不点",
        "都凉了",
        "又贵又咸",
        "汤洒了",
        "有股怪味",
    ],
}
DISHES = ["米饭", "面条", "饺子", "炒菜", "烤鸭", "豆腐", "包子"]


def comments(count=400, seed=0):
    """Text: label. A third are 好评."""
    chance, found = random.Random(seed), {}
    while len(found) < count:
        label = "好评" if len(found) % 3 == 0 else "差评"
        found["，".join([chance.choice(DISHES), *chance.sample(WORDS[label], 3)])] = label
    return found


TRUTH = comments()


def labelling_of(team, texts=TRUTH, overlap=0):
    team.project.role = 3
    corpus = corpora.create_corpus(team.project, user=team.owner, name="Comments")
    added = [("", Row(text=text, columns={"city": "南北"[place % 2]})) for place, text in enumerate(texts)]
    rows.add_rows(corpus, added, user=team.owner)
    named = [classes.NamedClass(label) for label in WORDS]
    labelling = classes.set_classes(corpus, user=team.owner, classes=named, overlap=overlap, version=0)
    labelling.seed = 1
    labelling.save()
    return labelling


def run_jobs():
    for job in Job.objects.filter(status="queued"):
        assert ran(job).status == "done", job.error


def figures(labelling, user):
    run_jobs()
    learning.learn_if_due(labelling, user=user, changes=1)
    run_jobs()
    labelling.refresh_from_db(fields=["figures"])
    return learning.figures_of(labelling)


class Shown(NamedTuple):
    card: Card
    row: Row


def take(deck, user):
    card = dealing.take_next(deck, user=user)
    return card and Shown(card, Row.objects.get(pk=card.row_id))


def give(deck, user, row, name="", decision=None):
    """Answer with a label's name, or skip with none."""
    decision = decision or (Decision.LABELLED if name else Decision.SKIPPED)
    answer = Answer(user=user, decision=decision, label=labels.named(deck.corpus, name))
    return dealing.give(deck, answer, row_id=row.pk, version=row.version)


def label(labelling, user, count=1, say=TRUTH.get):
    """Answer the user's next cards in the queue, and return what was shown."""
    shown = []
    for number in range(count):
        shown.append(take(QueueDeck(labelling), user))
        give(QueueDeck(labelling), user, shown[-1].row, say(shown[-1].row.text))
        if number % 20 == 19:
            run_jobs()
    return shown
