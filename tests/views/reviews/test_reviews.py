"""The review pages, used without JavaScript."""

import pytest

from classifier.models import Answer, Job, Review
from tests.pages import confirmed, press, soup, table_rows, texts
from tests.reviews import NOISY, WRONG, decide, ran, review_of
from tests.teams import rows_of


@pytest.fixture
def review(team):
    return review_of(team, team.corpus(NOISY))


def started(client, corpus, **body):
    address = client.post(f"/corpora/{corpus.pk}/reviews/new/", body)["Location"]
    ran(Job.objects.first())
    return soup(client.get(address, follow=True))


def test_from_the_form_through_each_card_to_training_again(team):
    client, corpus = team.client(), team.corpus(NOISY)
    page = started(client, corpus, kind="wrong", preset="fast")
    assert texts(page, "#card .painting") == [WRONG[0][1]]
    assert texts(page, "#card .class-name") == ["hill", "sea"]
    assert page.select("#card .painting mark")
    for key in "ASD":
        page = press(client, page, key)
    assert texts(page, "#finished dd") == ["0", "1", "1", "1"]
    assert page.select_one("#finished .primary")["href"].endswith(f"/models/new/?corpus={corpus.pk}")
    page = soup(client.post(Review.objects.get().get_absolute_url(), {"reopen": 1}, follow=True))
    page = press(client, press(client, page, "3"), "U")
    assert texts(page, "#card .painting, [for=progress]") == ["2 of 3 done", WRONG[1][1]]
    assert rows_of(corpus)[:3] == [("sea", WRONG[0][1]), WRONG[1], NOISY[3]]


def test_a_project_s_model_suggests_labels_and_another_project_s_is_refused(team):
    client, corpus = team.client(), team.corpus([*NOISY, ("", "<b>海浪</b>")])
    client.post(
        f"/projects/{team.project.pk}/models/new/", {"name": "M", "preset": "fast", "corpora": corpus.pk}
    )
    model = ran(Job.objects.first()).model
    page = started(client, corpus, kind="unlabelled", model=model.pk)
    assert texts(page, "#card .painting") == ["<b>海浪</b>"]
    press(client, page, "A")
    assert rows_of(corpus)[-1] == ("sea", "<b>海浪</b>")
    stranger = team.client("stranger")
    project = stranger.post("/projects/", {"name": "Mine"})["Location"]
    own = stranger.post(f"{project}corpora/new/", {"name": "Mine"})["Location"]
    assert (
        "valid choice" in stranger.post(f"{own}reviews/new/", {"kind": "unlabelled", "model": model.pk}).text
    )


def test_with_many_classes_the_commonest_have_number_keys_and_all_are_offered(team):
    review = review_of(team, team.corpus(NOISY + [(f"c{number}", f"田{number}") for number in range(40)]))
    page = soup(team.client().get(review.get_absolute_url()))
    assert texts(page, "[role=group] button")[6:9] == ["7hill", "8sea", "9town"]
    keys = [button["aria-keyshortcuts"] for button in page.select("[aria-keyshortcuts]")]
    assert (len(keys), len(page.select("#labels option"))) == (len(set(keys)), 43)


def test_a_form_sent_twice_decides_or_undoes_once(team, review):
    client = team.client()
    first = soup(client.get(review.get_absolute_url()))
    last = press(client, press(client, first, "D"), "D")
    press(client, first, "D")
    assert "meanwhile" in press(client, first, "K").select_one("#alerts").text
    press(client, last, "U")
    assert "nothing was undone" in press(client, last, "U").select_one("#alerts").text
    assert rows_of(review.corpus)[:2] == NOISY[1:3]


@pytest.mark.parametrize(
    "body",
    [{"typed": " "}, {"typed": "x" * 101}, {"decision": "burn"}, {"row_id": "9" * 30}, {"label_id": 10**9}],
)
def test_a_bad_decision_is_explained_and_changes_nothing(team, review, body):
    response = team.client().post(
        review.get_absolute_url(), {"row_id": review.cards.first().row_id} | body, follow=True
    )
    assert soup(response).select("#alerts .problem")
    assert not Answer.objects.exists()


def test_a_viewer_reads_cards_and_decisions_but_has_no_keys(team, review):
    address, viewer = review.get_absolute_url(), team.client("viewer")
    decide(review, 1, user=team.users["editor"], decision="deleted")
    decide(review, 2, user=team.users["editor"], decision="labelled", label="town")
    page = soup(viewer.get(address))
    assert (texts(page, "#card .painting"), page.select("#deck form")) == ([WRONG[2][1]], [])
    listed = table_rows(soup(viewer.get(f"{address}rows/")), "#items")
    assert [(text.split()[0], decision) for text, decision in listed] == [
        (WRONG[0][1], "Deleted editor"),
        (WRONG[1][1], "Labelled → town editor"),
        (WRONG[2][1], ""),
    ]


def test_deleting_a_review_asks_first_and_leaves_its_changes(team, review):
    client, address, corpus = team.client(), review.get_absolute_url(), review.corpus
    decide(review, 1, user=team.owner, decision="labelled", label="sea")
    assert soup(client.get(corpus.get_absolute_url())).select_one("#reviews a")["href"] == address
    assert texts(soup(client.post(f"{address}delete/")), ".figures dd") == ["1"]
    confirmed(client, f"{address}delete/")
    assert (Review.objects.exists(), rows_of(corpus)[0][0]) == (False, "sea")
