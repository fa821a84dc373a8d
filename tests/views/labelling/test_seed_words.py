import pytest

from classifier.services.corpora import labels
from classifier.services.labelling import seed_words
from tests.labelling import TRUTH, labelling_of, run_jobs
from tests.pages import confirmed, soup, submitted, texts
from tests.views.corpora.test_word_lists import create


@pytest.fixture
def labelling(team):
    return labelling_of(team, list(TRUTH)[:150])


def opened(client, labelling):
    return soup(client.get(f"/corpora/{labelling.corpus_id}/labelling/seed-words/"))


def saved(client, page, add="", **boxes):
    names = {label.text: page.find(id=label["for"])["name"] for label in page.select(".seed-class label")}
    typed = {names[label]: words for label, words in boxes.items()}
    return soup(submitted(client, page, "#seed-words", add=add, then_label=[], make_classes=[], **typed))


def test_typed_words_are_counted_and_bring_proposals_before_any_label(team, labelling):
    client = team.client()
    page = saved(client, opened(client, labelling), 好评="好吃 没有的词", 差评="难吃、再也")
    rows = sum("好吃" in text for text in list(TRUTH)[:150])
    assert texts(page, ".counts span")[:2] == [f"好吃 {rows}", "没有的词 0"]
    run_jobs()
    page = opened(client, labelling)
    button = page.select(".proposals button")[0]
    word = button.span.text
    saved(client, page, add=button["value"], 差评="难吃")
    assert set(seed_words.seed_words_of(labelling)) == {
        ("好评", "好吃"),
        ("好评", "没有的词"),
        ("好评", word),
        ("差评", "难吃"),
    }
    assert word not in texts(opened(client, labelling), ".proposals button span")


def test_colleagues_who_edit_at_once_keep_both_their_changes(team, labelling):
    one, other = team.client("owner"), team.client()
    empty = opened(other, labelling)
    old = saved(one, opened(one, labelling), 好评="好吃 新鲜")
    saved(other, empty, 好评="实惠")
    page = saved(one, old, 好评="好吃", 差评="难吃")
    assert texts(page, ".seed-class textarea") == ["好吃、实惠", "难吃"]
    assert team.project.word_lists.count() == 1


def test_seed_words_follow_a_rename_and_a_merge_even_from_an_open_page(team, labelling):
    client, corpus = team.client(), labelling.corpus
    old = saved(client, opened(client, labelling), 好评="好吃", 差评="难吃 凉")
    labels.rename(corpus, user=team.owner, old="好评", new="满意")
    assert seed_words.seed_words_of(labelling) == (("差评", "凉"), ("差评", "难吃"), ("满意", "好吃"))
    labels.rename(corpus, user=team.owner, old="差评", new="满意")
    saved(client, old, 差评="难吃 怪味")
    assert seed_words.list_of(labelling).words == [["满意", "好吃"], ["满意", "难吃"], ["满意", "怪味"]]


def test_seed_words_stay_with_their_classes_when_two_swap_names(team, labelling):
    client = team.client()
    saved(client, opened(client, labelling), 好评="难吃", 差评="好吃")
    for old, new in [("好评", "暂"), ("差评", "好评"), ("暂", "差评")]:
        labels.rename(labelling.corpus, user=team.owner, old=old, new=new)
    assert seed_words.seed_words_of(labelling) == (("好评", "好吃"), ("差评", "难吃"))


def test_a_chosen_list_s_other_labels_are_told_and_kept(team, labelling):
    client = team.client()
    word_list = create(team, kind="seed_words", words="好評：好吃\n差评的：难吃")
    page = soup(submitted(client, opened(client, labelling), "#seed-list", word_list=word_list.pk))
    assert texts(page, "#renamed") == ["The list's words for “好評” go to the class “好评”."]
    assert texts(page, "#strays p")[0].endswith("are not used: 难吃. Is it “差评”?")
    saved(client, page, 差评="凉")
    assert seed_words.seed_words_of(labelling) == (("好评", "好吃"), ("差评", "凉"))
    assert ["差评的", "难吃"] in seed_words.list_of(labelling).words


def test_words_typed_for_a_list_that_was_deleted_are_not_lost(team, labelling):
    client = team.client()
    old = saved(client, opened(client, labelling), 好评="好吃")
    confirmed(client, f"/lists/{seed_words.list_of(labelling).pk}/delete/")
    refused = saved(client, old, 差评="难吃")
    assert "not saved yet" in texts(refused, ".problem")[0]
    saved(client, refused)
    assert seed_words.seed_words_of(labelling) == (("好评", "好吃"), ("差评", "难吃"))


def test_english_words_need_commas_and_a_viewer_only_reads(team, labelling):
    client = team.client()
    refused = saved(client, opened(client, labelling), 差评="long wait")
    assert "one phrase or several words" in texts(refused, ".problem")[0]
    saved(client, refused, 差评="long wait, cold")
    page = opened(team.client("viewer"), labelling)
    assert texts(page, ".counts bdi") == ["long wait", "cold"]
    assert not page.select("main textarea, main button")


def test_editing_the_list_makes_the_queue_learn_again_and_its_kind_stays(team, labelling):
    client, api = team.client(), team.api()
    saved(client, opened(client, labelling), 好评="好吃", 差评="难吃")
    run_jobs()
    address = f"lists/{seed_words.list_of(labelling).pk}"
    body = {"name": "Seeds", "kind": "keywords", "words": ["新鲜"], "version": 1}
    assert "its kind cannot change" in api.send("put", address, body).json()["error"]
    assert not opened(client, labelling).select("#learning[hx-get]")
    api.send("put", address, body | {"kind": "seed_words", "words": ["好评：新鲜", "差评：怪味"]})
    assert opened(client, labelling).select("#learning[hx-get]")


def test_one_press_makes_classes_of_a_list_s_other_labels(team, labelling):
    client = team.client()
    word_list = create(team, kind="seed_words", words="好評：好吃\n中评：一般\n广告：加微信")
    page = soup(submitted(client, opened(client, labelling), "#seed-list", word_list=word_list.pk))
    page = soup(submitted(client, page, "#seed-words", add="", then_label=[], make_classes=""))
    assert texts(page, ".seed-class label") == ["好评", "差评", "中评", "广告"]
    assert len(seed_words.seed_words_of(labelling)) == 3
