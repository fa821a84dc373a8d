from django.core.files.uploadedfile import SimpleUploadedFile

from classifier.models import TrainedModel
from classifier.services.db.storage import read_whole
from classifier.services.trained_models import trained_models
from tests.pages import soup, texts
from tests.reports import model_of
from tests.samples import topics


def upload(team, content):
    fields = {"file": SimpleUploadedFile("Gift v3.wenbai", content)}
    return team.client().post(f"/projects/{team.project.pk}/models/upload/", fields, follow=True)


def test_a_downloaded_model_gives_the_same_verdicts_where_it_is_uploaded(team):
    first = model_of(team, team.corpus(topics(200)), preset="sentiment")
    content = team.client("viewer").get(f"/models/{first.pk}/download/").getvalue()
    assert "An uploaded model file" in upload(team, content).text
    second, samples = (
        TrainedModel.objects.get(name="Gift", version=1),
        [text for _, text in topics(50, seed=1)],
    )
    assert trained_models.load(second).classify(samples) == trained_models.load(first).classify(samples)
    for bad, cause in ((content[:-99], "damaged"), (b"\x80\x04pickle", "not a Wenbai model")):
        assert cause in texts(soup(upload(team, bad)), ".problem")[0]
    assert TrainedModel.objects.count() == 2


def test_visitors_classify_with_a_published_model_and_see_nothing_else_of_it(team):
    key, visitor = (
        model_of(team, team.corpus(topics(60, purity=1), name="Private"), "Shared").pk,
        team.client("visitor"),
    )
    team.client("owner").post(f"/models/{key}/publish/", {"published": "yes"})
    page = visitor.post("/", {"model": key, "text": "海浪"})
    assert texts(soup(page), ".stamp") == ["sea"]
    assert not any(secret in page.text for secret in ("Private", "Class 3", "盐"))
    assert team.api("visitor").post("classify", {"model": key, "texts": ["海"]}).status_code == 200
    assert "Shared" not in visitor.get("/keywords/").text
    stranger = team.client("stranger")
    for address in (
        f"/keywords/?model={key}",
        f"/keywords.csv?model={key}",
        f"/models/{key}/",
        f"/models/{key}/download/",
    ):
        assert stranger.get(address).status_code == 404
    assert team.api("stranger").get(f"models/{key}/keywords").status_code == 404
    team.client("owner").post(f"/models/{key}/publish/", {"published": "no"})
    assert visitor.post("/", {"model": key, "text": "海浪"}).status_code == 404


def test_a_download_needs_no_query_once_it_has_begun(team, django_assert_num_queries):
    model = model_of(team, team.corpus())
    response = team.client().get(f"/models/{model.pk}/download/")
    with django_assert_num_queries(0):
        content = b"".join(response.streaming_content)
    assert (content, int(response["Content-Length"])) == (read_whole(model.file), len(content))
