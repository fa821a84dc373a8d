import json
import math
from itertools import product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from classifier.common.errors import InputError
from classifier.common.limits import DEFAULT_LIMITS
from classifier.engine.lab.tag_counts import count_tags
from classifier.engine.lab.tagging import Tagger
from classifier.formats import pasted_source
from classifier.formats.tagged import read_tagged
from classifier.models import LabModel
from tests.pages import soup, table_rows, texts
from tests.processes import manage
from tests.workers import finished

# Model-written. 爱 is mostly a noun here, but a verb after an adverb.
TRAIN = "我/r 很/d 爱/v 你/r\n你/r 的/u 爱/n\n他/r 的/u 爱/n\n我/r 的/u 书/n\n他/r 不/d 看/v 书/n\n"
CONLLU = (
    "# text = 我来\n1-2\t我来"
    + "\t_" * 8
    + "\n1\t我\t我\tr"
    + "\t_" * 6
    + "\n2\t来\t来\t_\tv"
    + "\t_" * 5
    + "\n"
)


def read(text):
    return list(read_tagged(pasted_source(text, "a.txt"), encoding=None, limits=DEFAULT_LIMITS))


def tagged(client, text, **fields):
    page = soup(client.post("/lab/tagging/", {"text": text, **fields}))
    return " ".join("{0}/{3}".format(*each.split()) for each in texts(page, "#tags li")[1:])


def test_the_previous_tag_changes_the_second_and_third_taggers_minds():
    assert Tagger(count_tags(read(TRAIN))).tag(["他", "很", "愛", "我"])[2] == ("n", "v", "v")


def test_viterbi_finds_the_best_of_all_paths():
    tagger, words = Tagger(count_tags(read(TRAIN))), ["书", "爱", "未见", "的"]
    edge = len(tagger.tags)

    def bits(path):
        steps = zip(["", *words], [edge, *path], [*path, edge], strict=True)
        emitted = sum(tagger._emissions(word)[tag] for word, tag in zip(words, path, strict=True))
        return emitted + sum(tagger._transitions(word)[earlier, later] for word, earlier, later in steps)

    best = [tagger.tags[tag] for tag in max(product(range(edge), repeat=len(words)), key=bits)]
    assert [tags.hmm for tags in tagger.tag(words)] == best
    assert [options[0].tag for options in tagger.options(words)] == best
    assert all(math.isclose(sum(each.share for each in options), 1) for options in tagger.options(words))


@pytest.mark.parametrize(
    "text", [CONLLU, CONLLU.replace("\t", "  ").replace("\n", "\r\n"), "我/r　来／v", "[我/r 来/v]nt"]
)
def test_each_way_of_writing_tags_reads_the_same(text):
    assert read(text) == [[("我", "r"), ("来", "v")]]


def test_a_word_may_hold_a_slash_or_a_bracket():
    assert read("1/2/m //w [/w [笑]/e") == [[("1/2", "m"), ("/", "w"), ("[", "w"), ("[笑]", "e")]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CONLLU + "3\t了\n", "line 5: a CoNLL-U line"),
        ("我/r\n我/r 来", "line 2: “来” has no tag"),
        ("a" * 10_000 + "/n", "line 1.*too long"),
        ("\n", "no tagged words"),
    ],
    ids=["short line", "no tag", "long word", "empty"],
)
def test_a_fault_is_named_with_its_line(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_the_page_picks_the_counts_by_register_and_cuts_to_suit(client):
    assert tagged(client, "我很爱你。") == "我/PRON 很/ADV 爱/VERB 你/PRON 。/PUNCT"
    assert tagged(client, "孔子曰：学而时习之。").startswith("孔子/PROPN 曰/VERB ：/PUNCT 学/VERB 而/CCONJ")
    assert [each.split("/")[0] for each in tagged(client, "我们 很 喜欢 北京大学 图书馆").split()][
        3
    ] == "北京大学"


@pytest.mark.parametrize(
    "words", ["我 爱 你", "今天 天气 很 好", "我 觉得 很 有 意思", "这 是 一 个 好 地方"]
)
def test_phrases_that_jieba_joins_are_cut_as_the_treebank_cuts_them(client, words):
    assert [each.split("/")[0] for each in tagged(client, words.replace(" ", "")).split()] == words.split()


def test_a_team_trains_its_own_tagger_as_a_job(worker, team):
    client = team.client()
    files = {
        "train": SimpleUploadedFile("a.txt", TRAIN.encode("gbk")),
        "test": SimpleUploadedFile("b.txt", "我/r 不/d 爱/v 猫/n".encode()),
    }
    client.post("/lab/tagging/new/", {"name": "Ours", "project": team.project.pk, **files})
    made = LabModel.objects.get()
    finished(made.jobs.get())
    page = soup(client.get(made.get_absolute_url()))
    assert table_rows(page, "#scores")[0] == ["By word", "50.00%", "66.67%", "0.00%"]
    assert sum(int(cell) for row in table_rows(page, "#confusion") for cell in row[1:]) == 4
    assert tagged(client, "我很爱你", counts=made.pk) == "我/r 很/d 爱/v 你/r"
    assert tagged(team.client("stranger"), "我", counts=made.pk) == ""


def test_the_command_gives_the_best_taggers_accuracy(tmp_path):
    (train := tmp_path / "train").write_text(TRAIN, "utf-8")
    (test := tmp_path / "test").write_text("他/r 很/d 爱/v 我/r", "utf-8")
    figures = json.loads(manage("tag", "--train", train, "--test", test, "--json").stdout)
    assert (figures["accuracy"], figures["taggers"]["word"]["all"]) == (1, 0.75)
