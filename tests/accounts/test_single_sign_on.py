"""A real server, signing in at a real OpenID Connect provider on loopback."""

import json

import pytest
import requests

from tests.support.ports import reserve_port
from tests.support.programs import lacking
from tests.support.server import ROOT, Process, Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if not (ROOT / "frontend/node_modules/oidc-provider").exists():
        lacking("oidc-provider is not installed: run `npm ci` in frontend/")
    folder, port = tmp_path_factory.mktemp("sso"), reserve_port()
    settings = {
        "ANABRANCH_OIDC_URL": f"http://127.0.0.1:{port}",
        "ANABRANCH_OIDC_CLIENT_ID": "anabranch",
        "ANABRANCH_OIDC_CLIENT_SECRET": "shared",
        "ANABRANCH_OIDC_SCOPES": "groups",
        "ANABRANCH_OIDC_EDITOR_GROUPS": "authors, engineers",
        "ANABRANCH_OIDC_VIEWER_GROUPS": "staff",
    }
    with Server(folder, settings) as running:
        command = [
            "node",
            ROOT / "tests/support/oidc_provider.mjs",
            port,
            f"{running.url}/auth/sso/callback/",
        ]
        running.provider = Process(command, folder / "provider.log").start()
        try:
            running.provider.wait_for_output("is ready")
            yield running
        finally:
            running.provider.kill()


class Browser(requests.Session):
    def __init__(self, server):
        super().__init__()
        self.url, self.trust_env = server.url, False

    def hop(self, url, **params):
        answer = self.get(url, params=params, allow_redirects=False)
        assert answer.next, answer.text
        return answer.next.url

    def callback(self, subject, next="/runs", **claims):
        """Where the provider sends this person back to. With no subject, they decline."""
        self.cookies.set("_session", None)
        [button] = self.get(f"{self.url}/api/session/").json()["providers"]
        interaction = self.hop(self.hop(self.url + button["url"], next=next))
        return self.hop(self.hop(interaction, claims=subject and json.dumps({"sub": subject, **claims})))

    def lands_on(self, url):
        return self.get(url, allow_redirects=False).headers["Location"]

    def sign_in(self, subject, **claims):
        return self.lands_on(self.callback(subject, **claims))

    @property
    def user(self):
        return self.get(f"{self.url}/api/session/").json()["user"]


@pytest.fixture
def browser(server):
    with Browser(server) as opened:
        yield opened


def user_url(server, username):
    [found] = [one for one in server.api.all("/api/users/") if one["username"] == username]
    return f"/api/users/{found['id']}/"


def test_the_provider_alone_gives_no_access(server, browser):
    assert browser.sign_in("1", preferred_username="nia", groups=["sales"]) == "/login?refused=noRole"
    assert browser.get(f"{server.url}/api/playbooks/").status_code == 401

    server.api.patch(user_url(server, "nia"), {"role": "operator"})
    assert browser.sign_in("1", preferred_username="renamed", groups=["authors"]) == "/runs"
    assert (browser.user["username"], browser.user["role"]) == ("nia", "operator")

    server.api.patch(user_url(server, "nia"), {"isActive": False})
    assert browser.sign_in("1") == "/login?refused=disabled"
    assert browser.user is None


def test_a_role_follows_the_mapped_groups(server, browser):
    browser.sign_in("2", preferred_username="omar", groups=["staff", "engineers"])
    assert browser.user["role"] == "editor"
    browser.sign_in("2", groups="staff")
    assert browser.user["role"] == "viewer"
    assert browser.sign_in("2", groups=[]) == "/login?refused=noRole"
    assert browser.user is None
    roles = [one["details"]["role"] for one in server.api.all("/api/audit/?action=user.role&target=omar")]
    assert roles == ["", "viewer", "editor"]


def test_a_name_at_the_provider_cannot_take_over_a_user(browser):
    browser.sign_in("3", preferred_username="Admin", groups=["staff"])
    assert (browser.user["username"], browser.user["role"]) == ("Admin-2", "viewer")


def test_an_answer_counts_only_in_the_browser_that_asked(server, browser):
    with Browser(server) as other:
        assert other.lands_on(browser.callback("4", groups=["staff"])) == "/login?refused=provider"
        assert other.user is None


def test_signing_in_never_leads_to_another_site(browser):
    assert browser.sign_in("5", next="https://other.example/", groups=["staff"]) == "/"


def test_declining_at_the_provider_leads_back_to_sign_in(browser):
    assert browser.sign_in(None) == "/login?refused=provider"


def test_a_provider_that_is_down_leads_back_to_sign_in(server, browser):
    server.provider.kill()
    try:
        assert browser.lands_on(f"{server.url}/auth/sso/login/") == "/login?refused=provider"
    finally:
        server.provider.start().wait_for_output("is ready")
