from django.test import Client

from classifier.models import ApiToken
from tests.pages import soup


def status(token, path="projects"):
    return Client(headers={"Authorization": f"Bearer {token}"}).get(f"/api/v1/{path}").status_code


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(team):
    client = team.client()
    token = soup(client.post("/tokens/", {"name": "Script"})).select_one("#token")["value"]
    assert status(token) == 200
    assert token not in client.get("/tokens/").text + str(ApiToken.objects.values().get())
    client.post(f"/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert status(token) == 401


def test_a_session_does_not_open_the_api_and_a_token_does_not_open_the_pages(team):
    assert team.client().get("/api/v1/projects").status_code == 401
    assert Client(**team.api().defaults).get("/projects/").status_code == 302


def test_a_wrong_token_is_refused_even_where_none_is_needed_and_counts_as_a_visitor(team, limit):
    limit(visitor_requests_per_minute=1)
    wrong = Client(REMOTE_ADDR="127.0.0.4", headers={"Authorization": "Bearer wb_guess"})
    statuses = [
        wrong.post("/api/v1/classify", {"texts": []}, "application/json").status_code for _ in range(2)
    ]
    assert statuses == [401, 429]
    assert team.api().post("classify", {"texts": []}).status_code == 200
