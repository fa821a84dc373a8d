import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from classifier.common.errors import InputError
from classifier.models import Label
from classifier.services.corpora import labels
from classifier.services.training import list_copies
from tests.labelling import labelling_of
from tests.pages import soup, submitted, texts
from tests.views.corpora.test_word_lists import create

TYPED = '好评：好吃 很快\n差评: "a, b", long wait'
PAIRS = [["好评", "好吃"], ["好评", "很快"], ["差评", "a, b"], ["差评", "long wait"]]


def opened(client, word_list):
    return soup(client.get(word_list.get_absolute_url()))


def saved(client, page, word_list, **typed):
    page = soup(submitted(client, page, "form[enctype]", word_list.get_absolute_url(), **typed))
    word_list.refresh_from_db()
    return page


def test_seed_words_are_typed_saved_again_copied_and_downloaded_unchanged(team):
    word_list, client = create(team, kind="seed_words", words=TYPED), team.client()
    saved(client, opened(client, word_list), word_list)
    assert (word_list.words, word_list.version) == (PAIRS, 2)
    client.post(f"/lists/{word_list.pk}/copy/", {"name": "Second", "project": team.project.pk})
    assert team.project.word_lists.get(name="Second").words == PAIRS
    download = SimpleUploadedFile("a.csv", client.get(f"/lists/{word_list.pk}/export/").getvalue())
    assert create(team, name="Again", kind="seed_words", uploads=download).words == PAIRS
    assert "好评：好吃、很快" in texts(opened(team.client("viewer"), word_list), "p.reading")[0]


def test_the_project_s_labels_show_that_each_column_is_a_class(team):
    labelling_of(team, ["一"])
    upload = SimpleUploadedFile("a.csv", "好评,差评\n好吃,难吃\n".encode("gbk"))
    assert create(team, kind="seed_words", uploads=upload).words == [["好评", "好吃"], ["差评", "难吃"]]


def test_two_people_s_changes_to_one_class_are_merged(team):
    word_list = create(team, kind="seed_words", words="好评：好吃、很快")
    one, other = team.client("owner"), team.client()
    old = opened(other, word_list)
    saved(one, opened(one, word_list), word_list, words="好评：好吃、新鲜")
    unreadable = saved(other, old, word_list, words="好评：好吃、很快\n满意")
    assert "Line 2" in texts(unreadable, ".problem")[0]
    merged = saved(other, unreadable, word_list, words="好评：好吃、很快、满意")
    assert texts(merged, "#merged p")[1:] == ["They added: 好评：新鲜", "They removed: 好评：很快"]
    saved(other, merged, word_list)
    assert word_list.words == [["好评", "好吃"], ["好评", "满意"], ["好评", "新鲜"]]


def test_a_change_of_kind_never_turns_labels_into_words_or_words_into_labels(team):
    word_list, client = create(team, kind="seed_words", words=TYPED), team.client()
    asked = saved(client, opened(client, word_list), word_list, kind="keywords")
    assert word_list.words == PAIRS
    assert "Only seed words have labels" in texts(asked, ".problem")[0]
    page = saved(client, asked, word_list)
    assert (word_list.kind, word_list.words) == ("keywords", ["好吃", "很快", "a, b", "long wait"])
    assert "have no labels" in texts(saved(client, page, word_list, kind="seed_words"), ".problem")[0]
    assert word_list.kind == "keywords"


def test_a_word_without_a_label_cannot_be_added(team):
    word_list = create(team, kind="seed_words", words=TYPED)
    response = team.client().post("/lists/add-word/", {"word": "新鲜", "target": word_list.pk})
    assert (response.status_code, "needs a label" in response.text) == (400, True)


def test_the_api_takes_pairs_or_lines_and_gives_pairs(team):
    api, lists = team.api(), f"projects/{team.project.pk}/lists"
    body = {"name": "Seeds", "kind": "seed_words", "words": [*PAIRS[:3], '差评: "long wait"']}
    made = api.send("post", lists, body).json()
    assert api.get(f"lists/{made['id']}").json()["words"] == PAIRS
    for change, cause in [
        ({"kind": "keywords"}, "Only a list of seed words"),
        ({"words": ["好吃"]}, "needs both a label and a word"),
        ({"words": [["", "好吃"]]}, "needs both a label and a word"),
        ({"words": [["长" * 101, "好吃"]]}, "over 100 characters"),
    ]:
        refused = api.send("put", f"lists/{made['id']}", body | {"version": 1} | change)
        assert (refused.status_code, cause in refused.json()["error"]) == (400, True)


def test_a_model_s_copy_follows_a_renamed_label_and_a_typo_is_refused(team):
    corpus = labelling_of(team, ["一"]).corpus
    labels.rename(corpus, user=team.owner, old="好评", new="满意")
    of_corpus = Label.objects.filter(corpus=corpus)
    copy = list_copies.ListCopy(1, "Seeds", "seed_words", [["好评", "好吃"], ["差評", "难吃"]])
    assert list_copies.words_by_kind([copy], of_corpus)["seed_words"] == [("差评", "难吃"), ("满意", "好吃")]
    with pytest.raises(InputError, match="“差平”, which is not a class"):
        list_copies.words_by_kind(
            [list_copies.ListCopy(1, "Seeds", "seed_words", [["差平", "慢"]])], of_corpus
        )
