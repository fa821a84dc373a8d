"""A queue of model-written reviews, and a labeller who knows their labels."""

from classifier.models import Answer, Decision, Row
from classifier.services.cards import dealing
from classifier.services.corpora import corpora, label_sets, rows
from classifier.services.labelling import classes
from classifier.services.labelling.queue import QueueDeck
from tests.labelling import run_jobs, take
from tests.multi_label_reviews import PHRASES, reviews

SEED_WORDS = [("口味", "好吃"), ("配送", "骑手"), ("价格", "实惠")]
LABEL_SETS = {text: labels for labels, text in reviews(300)}


def labelling_of(team, overlap=0, names=PHRASES):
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
