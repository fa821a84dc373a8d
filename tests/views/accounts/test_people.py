from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from classifier.models import FailedLogin, Invitation, Role
from classifier.services.accounts import invitations
from tests.pages import confirmed, soup, texts
from tests.teams import PASSWORD


def sign_up(address, name):
    return Client().post(address, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def sign_in(name, password, address="127.0.0.1"):
    return Client().post("/login/", {"username": name, "password": password}, REMOTE_ADDR=address)


def link_in(response):
    return soup(response).select_one("#link")["value"]


def invite(team, **fields):
    return link_in(
        team.client("owner").post(f"/projects/{team.project.pk}/members/", {"role": 2, "places": 1, **fields})
    )


def test_the_set_up_link_makes_one_administrator_and_only_the_latest_works(db):
    earlier, latest = invitations.set_up_token(), invitations.set_up_token()
    assert sign_up(f"/set-up/{earlier}/", "early").status_code == 404
    assert sign_up(f"/set-up/{latest}/", "王老师").status_code == 302
    assert sign_up(f"/set-up/{latest}/", "late").status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("王老师", True)]
    assert invitations.set_up_token() is None


def test_an_invitation_admits_as_many_as_it_says_in_its_role(team):
    link = invite(team, places=2, role=Role.VIEWER)
    assert sign_up(link, "first")["Location"] == team.project.get_absolute_url()
    team.client("editor").post(link)  # A member takes no place, and keeps the role.
    team.client("stranger").post(link)
    assert sign_up(link, "third").status_code == 404
    roles = dict(team.project.memberships.values_list("user__username", "role"))
    assert roles == {"owner": 3, "editor": 2, "viewer": 1, "first": 1, "stranger": 1}
    assert not User.objects.get(username="first").is_superuser


def test_an_invitation_ends_when_it_expires_or_is_revoked(team):
    expired = invite(team)
    Invitation.objects.update(expires=timezone.now() - timedelta(seconds=1))
    revoked = invite(team)
    team.client("owner").post(f"/invitations/{Invitation.objects.first().pk}/revoke/")
    assert [sign_up(link, "late").status_code for link in (expired, revoked)] == [404, 404]


def test_sign_up_is_closed_unless_a_setting_opens_it(db, settings):
    assert sign_up("/sign-up/", "walk-in").status_code == 404
    settings.OPEN_SIGN_UP = True
    assert sign_up("/sign-up/", "walk-in")["Location"] == "/projects/"


def test_a_reset_link_sets_a_password_once(team):
    link = link_in(team.client("administrator").post(f"/people/{team.owner.pk}/reset-link/"))
    client = Client()
    client.post(
        client.get(link)["Location"],
        {"new_password1": "another long phrase", "new_password2": "another long phrase"},
    )
    assert sign_in("owner", "another long phrase").status_code == 302
    assert "expired" in Client().get(link).text


def test_a_user_changes_their_own_password(team):
    new = {"new_password1": "another long phrase", "new_password2": "another long phrase"}
    team.client("viewer").post("/password/", {"old_password": PASSWORD, **new})
    assert [sign_in("viewer", password).status_code for password in (PASSWORD, "another long phrase")] == [
        200,
        302,
    ]


def test_guessing_is_throttled_for_a_while_without_locking_the_user_out_elsewhere(team):
    for _ in range(5):
        assert "correct username" in sign_in("owner", "a guess").text
    assert "Too many wrong passwords" in sign_in("owner", PASSWORD).text
    assert sign_in("editor", PASSWORD).status_code == 302
    FailedLogin.objects.update(at=timezone.now() - timedelta(minutes=9))
    assert sign_in("owner", PASSWORD).status_code == 200
    FailedLogin.objects.update(address="127.0.0.9")
    assert sign_in("owner", PASSWORD).status_code == 302


@pytest.mark.parametrize(("action", "body"), [("role", {"role": Role.EDITOR}), ("remove", {"confirmed": ""})])
def test_a_project_cannot_lose_its_last_owner_and_a_former_owners_links_end(team, action, body):
    client, link = team.client("owner"), invite(team, role=Role.OWNER)
    own, editor = (team.project.memberships.get(user__username=name).pk for name in ("owner", "editor"))
    assert "needs an owner" in client.post(f"/members/{own}/{action}/", body, follow=True).text
    client.post(f"/members/{editor}/role/", {"role": Role.OWNER})
    client.post(f"/members/{own}/{action}/", body)
    assert [each.user.username for each in team.project.memberships.filter(role=Role.OWNER)] == ["editor"]
    assert client.get(link).status_code == 404


@pytest.mark.parametrize("demotion", [None, Role.VIEWER], ids=["removed", "demoted"])
def test_an_open_link_does_not_undo_a_removal_or_a_demotion(team, demotion):
    link, client, api = invite(team, places=5), team.client("stranger"), team.api("stranger")
    client.post(link)
    joined = team.project.memberships.filter(user__username="stranger")
    if demotion:
        team.client("owner").post(f"/members/{joined.get().pk}/role/", {"role": demotion})
    else:
        confirmed(team.client("owner"), f"/members/{joined.get().pk}/remove/")
    assert "Ask an owner for a new one" in client.post(link, follow=True).text
    assert [each.role for each in joined.all()] == [demotion] * bool(demotion)
    assert api.get(f"projects/{team.project.pk}/corpora").status_code == (200 if demotion else 404)
    assert sign_up(link, "another").status_code == 302
    client.post(invite(team))
    assert joined.get().role == Role.EDITOR


def test_a_link_gives_the_role_that_its_page_promises_and_never_lowers_one(team):
    link = invite(team, places=5)
    assert "Editor" in team.client("viewer").get(link).text
    team.client("viewer").post(link)
    assert "would not raise your role" in team.client("owner").get(link, follow=True).text
    roles = dict(team.project.memberships.values_list("user__username", "role"))
    assert roles == {"owner": Role.OWNER, "editor": Role.EDITOR, "viewer": Role.EDITOR}


def test_the_activity_list_says_who_changed_what_in_the_readers_language(team):
    team.client().post(f"/corpora/{team.corpus().pk}/labels/", {"old": "文言", "new": "<b>古文</b>"})
    address = f"/projects/{team.project.pk}/activity/"
    assert texts(soup(team.client("viewer").get(address)), "#changes li > span") == [
        "editor renamed the label “文言” to “<b>古文</b>” in “Texts” (3)",
        "owner imported “rows.tsv” into “Texts” (6)",
        "owner created the corpus “Texts”",
        "owner created the project “Class 3”",
    ]
    assert "创建了项目“Class 3”" in team.client("viewer").get(address, headers={"Accept-Language": "zh"}).text


def test_signed_in_users_are_not_held_to_the_visitors_rate(team, limit):
    limit(visitor_requests_per_minute=1)
    assert [team.client().get("/").status_code for _ in range(3)] == [200] * 3
