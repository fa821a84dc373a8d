"""Model-written comments on meals, made from parts, and a labeller who knows their classes."""

import random

from classifier.models import Job, Row
from classifier.services.corpora import corpora, rows
from classifier.services.labelling import answers, classes, learning, queue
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
    added = [Row(text=text, columns={"city": "南北"[place % 2]}) for place, text in enumerate(texts)]
    rows.add_rows(corpus, added, user=team.owner)
    named = [classes.LabelClass(label) for label in WORDS]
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


def label(labelling, user, count=1, say=TRUTH.get):
    """The turns that it was given."""
    turns = []
    for number in range(count):
        turns.append(turn := queue.take_next(labelling, user=user))
        answers.answer(
            labelling, user=user, row_id=turn.row.pk, version=turn.row.version, label=say(turn.row.text)
        )
        if number % 20 == 19:
            run_jobs()
    return turns
