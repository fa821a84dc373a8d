import pytest

from classifier.models import Row
from classifier.services.cards import dealing
from classifier.services.corpora import labels
from classifier.services.labelling import classes, second_opinions
from classifier.services.labelling.disagreements import DisagreementDeck
from classifier.services.labelling.queue import QueueDeck
from tests.labelling import TRUTH, WORDS, give, label, labelling_of, take
from tests.pages import press, soup, texts
from tests.teams import add_texts, relabel


@pytest.fixture
def labelling(team):
    return labelling_of(team, list(TRUTH)[:8], overlap=100)


@pytest.fixture
def disputed(team, labelling):
    """Two of four rows, which the owner called 好评 and the editor 差评."""
    firsts = label(labelling, team.owner, 4, lambda text: "好评")
    said = iter(["好评", "差评", "差评", "好评"])
    seconds = label(labelling, team.users["editor"], 4, lambda text: next(said))
    assert [shown.row for shown in firsts] == [shown.row for shown in seconds]
    return [Row.objects.filter(pk=shown.row.pk) for shown in firsts[1:3]]


def open_rows(labelling):
    return [card.row_id for card in DisagreementDeck(labelling).open_cards()]


def test_a_disagreement_can_be_skipped_settled_and_undone(team, labelling, disputed):
    first, second = (rows.get() for rows in disputed)
    client = team.client()
    page = soup(client.get(f"/corpora/{labelling.corpus_id}/labelling/disagreements/"))
    assert texts(page, ".opinions dd, .painting") == ["好评", "差评", "好评", first.text]
    page = press(client, press(client, page, "S"), "2")
    assert (disputed[1].get().label_name, disputed[1].get().labeller) == ("差评", "editor")
    assert open_rows(labelling) == [first.pk]
    page = press(client, page, "U")
    assert texts(page, ".painting") == [second.text]
    assert (disputed[1].get().label_name, disputed[1].get().labeller) == ("好评", "owner")
    assert second_opinions.agreement(labelling)[0].agreed == 2


def test_two_people_settle_different_rows(team, labelling, disputed):
    deck = DisagreementDeck(labelling)
    assert take(deck, team.owner).row != take(deck, team.users["editor"]).row


def test_a_disagreement_ends_with_a_correction_or_a_merge_and_outlasts_a_rename(team, labelling, disputed):
    relabel(disputed[0], "差评", user=team.owner)
    labels.rename(labelling.corpus, user=team.owner, old="好评", new="满意")
    assert open_rows(labelling) == [disputed[1].get().pk]
    labels.rename(labelling.corpus, user=team.owner, old="差评", new="满意")
    assert open_rows(labelling) == []
    assert second_opinions.agreement(labelling)[0].agreed == 4


def test_an_undo_does_not_spoil_a_colleague_s_answer(team, labelling):
    deck, editor = QueueDeck(labelling), team.users["editor"]
    first = give(deck, team.owner, take(deck, team.owner).row, "好评")
    held = take(deck, editor).row
    assert held.pk == first.card.row_id
    dealing.undo(deck, user=team.owner, answer_id=first.pk)
    again = take(deck, team.owner).row
    give(deck, editor, held, "差评")
    assert second_opinions.hidden_rows(labelling.corpus, team.owner) == [again.pk] == [held.pk]
    give(deck, team.owner, again, "好评")
    assert (Row.objects.get(pk=held.pk).labeller, open_rows(labelling)) == ("editor", [held.pk])


def test_the_second_answer_becomes_the_label_when_the_first_is_undone(team, labelling, disputed):
    deck, row = QueueDeck(labelling), disputed[0]
    for user, left in ((team.owner, "差评"), (team.users["editor"], "")):
        answer = deck.answers().get(user=user, card__row_id=row.get().pk)
        dealing.undo(deck, user=user, answer_id=answer.pk)
        assert row.get().label_name == left
    assert open_rows(labelling) == [disputed[1].get().pk]


def test_turning_it_on_covers_the_rows_that_have_labels(team):
    labelling, editor = labelling_of(team, list(TRUTH)[:5]), team.users["editor"]
    corpus = labelling.corpus
    in_queue = [shown.row.pk for shown in label(labelling, team.owner, 2)]
    (elsewhere,) = add_texts(corpus, ["很好吃"], user=team.owner, label="好评")

    def set_overlap(overlap):
        named = [classes.NamedClass(name) for name in WORDS]
        labelling.refresh_from_db()
        classes.set_classes(
            corpus, user=team.owner, classes=named, overlap=overlap, version=labelling.version
        )
        return {card.row_id for card in second_opinions.awaited(labelling)}

    assert set_overlap(100) == {*in_queue, elsewhere.pk}
    assert set_overlap(0) == set()
    awaited = set_overlap(100)
    assert take(QueueDeck(labelling), team.owner).row.pk not in awaited
    assert {shown.row.pk for shown in label(labelling, editor, 3, lambda text: "差评")} == awaited
    assert elsewhere.pk in open_rows(labelling)
    assert QueueDeck(labelling).labelled_by(team.owner) == 2
