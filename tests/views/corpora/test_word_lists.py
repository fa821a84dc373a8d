import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.needs import shared_data
from tests.pages import soup, submitted, texts


def create(team, **fields):
    fields = {"name": "List", "kind": "stopwords", "version": 1, **fields}
    response = team.client().post(f"/projects/{team.project.pk}/lists/new/", fields)
    return team.project.word_lists.first() or response


def test_pasted_and_uploaded_words_make_one_list_without_repeats(team):
    upload = SimpleUploadedFile("words.txt", "我们\r\n因为\r\n所以\r\n但是\r\n".encode("gbk"))
    assert create(team, words=" 的 \r\n\r\n我们\r\n的", uploads=upload).words == [
        "的",
        "我们",
        "因为",
        "所以",
        "但是",
    ]


@pytest.mark.parametrize("name", ["baidu", "cn", "hit", "scu"])
def test_the_usual_stopword_lists_upload_whole(team, name):
    path = shared_data(f"stopwords/{name}_stopwords.txt")
    with path.open("rb") as file:
        words = create(team, uploads=file).words
    assert set(words) == {line.strip() for line in path.read_text(encoding="utf-8-sig").splitlines()} - {""}


def test_a_paragraph_is_not_taken_for_a_word(team):
    assert "one word on each line" in create(team, words="很长" * 60).text


def test_a_list_is_copied_and_exported(team):
    word_list = create(team, words="的\n了")
    team.client().post(f"/lists/{word_list.pk}/copy/", {"name": "Second", "project": team.project.pk})
    assert team.project.word_lists.get(name="Second").words == ["的", "了"]
    assert (
        team.client("viewer").get(f"/lists/{word_list.pk}/export/").getvalue().decode("utf-8-sig")
        == "的\n了\n"
    )


def saved(client, page, address, **typed):
    return soup(submitted(client, page, "form[enctype]", address, **typed))


@pytest.mark.parametrize(
    ("theirs", "mine", "merged", "told"),
    [
        ("的 了 吧", "的 了 吗", "的 了 吗 吧", ["They added: 吧"]),
        ("的", "的 了 吗", "的 吗", ["They removed: 了"]),
        ("的 了 吧", "了", "了 吧", ["They added: 吧"]),
        ("了 吧", "吧 的", "吧", ["They added: 吧", "They removed: 的"]),
    ],
)
def test_two_peoples_additions_and_removals_are_merged(team, theirs, mine, merged, told):
    client, address = team.client(), create(team, words="的\n了").get_absolute_url()
    opened = soup(client.get(address))
    saved(team.client("owner"), opened, address, words=theirs.replace(" ", "\r\n"))
    conflict = saved(client, opened, address, words=mine.replace(" ", " \r\n"))
    assert texts(conflict, "#merged p")[1:] == told
    assert team.project.word_lists.get().words == theirs.split()
    saved(client, conflict, address)
    assert team.project.word_lists.get().words == merged.split()


def test_a_second_conflict_merges_too_and_a_merged_word_can_be_taken_out(team):
    word_list = create(team, words="的")
    client, colleague, address = team.client(), team.client("owner"), word_list.get_absolute_url()
    opened = soup(client.get(address))
    colleague.post("/lists/add-word/", {"word": "了", "target": word_list.pk})
    first = saved(client, opened, address, words="的\n吗", name="Mine")
    saved(colleague, soup(colleague.get(address)), address, words="的\n了\n吧", name="Theirs")
    second = saved(client, first, address, words="的\n吗")
    assert texts(second, "#merged p")[1:] == ["They added: 吧", "Saving replaces the name “Theirs”."]
    saved(client, second, address)
    assert team.project.word_lists.get().words == ["的", "吗", "吧"]


def test_the_second_save_after_a_conflict_still_has_the_attached_files_words(team):
    client, address = team.client(), create(team, words="的").get_absolute_url()
    opened = soup(client.get(address))
    submitted(team.client("owner"), opened, "form[enctype]", address, name="Renamed")
    upload = SimpleUploadedFile("words.txt", "因为\n所以".encode())
    conflict = soup(submitted(client, opened, "form[enctype]", address, uploads=upload))
    submitted(client, conflict, "form[enctype]", address)
    assert list(team.project.word_lists.values_list("name", "words")) == [("Renamed", ["的", "因为", "所以"])]
