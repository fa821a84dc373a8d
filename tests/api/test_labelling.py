from classifier.models import Job
from tests import multi_label_queue
from tests.labelling import TRUTH, labelling_of, run_jobs


def test_a_program_labels_saves_and_accepts(team):
    api, corpus = team.api(), labelling_of(team).corpus
    at = f"corpora/{corpus.pk}/labelling"
    for number in range(85):
        item = api.post(f"{at}/next", {}).json()["item"]
        body = {"row_id": item["row_id"], "version": item["version"], "label": TRUTH[item["text"]]}
        assert api.post(f"{at}/answers", body | {"label": "差評"}).status_code == 400
        made = api.post(f"{at}/answers", body).json()
        if item["way"] == "least_sure":
            assert all(each in item["text"] for each in item["suggestion"]["evidence"])
        if number % 40 == 39:
            run_jobs()
    assert made["labeller"] == "editor"
    assert api.send("delete", f"{at}/answers/{made['id']}").status_code == 204
    job = api.post(f"{at}/model").json()["id"]
    run_jobs()
    found = api.get(at).json()
    assert (found["model_id"], found["figures"]["labels"]) == (Job.objects.get(pk=job).model_id, 84)
    api.post(f"{at}/model-labels", {})
    run_jobs()
    assert api.get(f"corpora/{corpus.pk}/rows?split=model").json()["items"][0]["labeller"] == "Comments v1"
    assert api.send("put", at, {"classes": found["classes"], "overlap": 5, "version": 1}).status_code == 403


def test_a_program_chooses_the_list_of_seed_words(team):
    api, at = team.api(), f"corpora/{labelling_of(team).corpus.pk}/labelling"
    lists = f"projects/{team.project.pk}/lists"
    seeds = api.post(lists, {"name": "Seeds", "kind": "seed_words", "words": [["好评", "好吃"]]}).json()["id"]
    stopwords = api.post(lists, {"name": "Stop", "kind": "stopwords", "words": ["的"]}).json()["id"]
    body = {"classes": [{"label": "好评"}, {"label": "差评"}], "version": 1}

    assert api.send("put", at, body | {"seed_words_id": seeds}).json()["seed_words_id"] == seeds
    assert api.send("put", at, body).json()["seed_words_id"] == seeds
    three = [*body["classes"], {"label": "中评"}]
    assert api.send("put", at, body | {"classes": three, "seed_words_id": stopwords}).status_code == 404
    assert len(api.get(at).json()["classes"]) == 2
    assert api.send("put", at, body | {"seed_words_id": None}).json()["seed_words_id"] is None


def test_a_multi_label_answer_is_a_list_and_null_skips(team):
    api, corpus = team.api(), multi_label_queue.labelling_of(team).corpus
    at = f"corpora/{corpus.pk}/labelling"

    def answer(**fields):
        item = api.post(f"{at}/next", {}).json()["item"]
        return api.post(f"{at}/answers", {"row_id": item["row_id"], "version": item["version"], **fields})

    for wrong in ({}, {"label": "口味"}, {"labels": ["價格"]}):
        assert answer(**wrong).status_code == 400
    sent = [["配送", "口味", "配送"], [], None, ["包装"]]
    assert [answer(labels=labels).json()["labels"] for labels in sent] == [
        ["口味", "配送"],
        [],
        None,
        ["包装"],
    ]
    assert corpus.rows.exclude(label=None).count() == 3
    assert [each["label"] for each in api.get(at).json()["classes"]] == ["口味", "配送", "价格", "包装"]
