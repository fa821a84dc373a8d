"""Two web servers and a worker that share no disk, behind the nginx of the deployment page."""

import os
import secrets
import ssl
import subprocess
from contextlib import ExitStack

import httpx
import pytest

from benchmarks.site import User
from tests.needs import ROOT
from tests.processes import MANAGE, eventually, manage, running_site
from tests.samples import REGISTERS, as_tsv
from tests.servers import Postgres, Redis, Server, free_port, program


class Nginx(Server):
    def __init__(self, port, backends):
        self.public_port, self.backends = port, backends

    def prepare(self):
        self.port = self.public_port
        self.folder.chmod(0o755)
        self.make_certificate("DNS:localhost")
        site = (ROOT / "deploy" / "nginx.conf").read_text().split("# Plain HTTP")[0]
        site = site.replace("listen 443", f"listen 127.0.0.1:{self.port}").replace("/etc/ssl/wenbai/", "")
        site = site.replace("server 127.0.0.1:8000;", "".join(f"server {each};" for each in self.backends))
        folders = "".join(
            f"{kind}_temp_path tmp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (self.folder / "nginx.conf").write_text(
            f"daemon off; pid pid; events {{}} http {{ access_log off; {folders}\n{site}}}"
        )

    def command(self):
        return program("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"


@pytest.fixture(scope="module")
def department(tmp_path_factory):
    with ExitStack() as stack:
        port = free_port()
        environment = {
            "DATABASE_URL": stack.enter_context(Postgres()).url,
            "CELERY_BROKER_URL": stack.enter_context(Redis()).url,
            "NBSITE_URL": f"https://localhost:{port}",
            "NBSITE_TRUSTED_PROXY": "127.0.0.1",
            "NBSITE_SECRET_KEY": secrets.token_urlsafe(50),
            "NBSITE_MAX_VISITOR_REQUESTS_PER_MINUTE": "10",
        }
        assert "Run the `migrate` command first" in manage("serve", **environment).stderr
        assert manage("migrate", **environment).returncode == 0
        links, backends = [], []
        for _ in range(2):
            site = stack.enter_context(running_site(tmp_path_factory.mktemp("web"), "serve", **environment))
            links.append(site.set_up_link())
            backends.append(site.url.split("/")[2])
        own_folder = {"NBSITE_DATA_DIR": str(tmp_path_factory.mktemp("worker"))}
        command = [*MANAGE, "worker", "--attached"]
        stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, env=os.environ | environment | own_folder)
        )
        nginx = stack.enter_context(Nginx(port, backends))
        yield environment, links[-1], ssl.create_default_context(cafile=nginx.folder / "cert.pem")


def test_djangos_deployment_check_is_clean(department):
    done = manage("check", "--deploy", "--fail-level", "WARNING", **department[0])
    assert (done.returncode, done.stdout) == (0, "System check identified no issues (0 silenced).\n")


def test_a_team_signs_in_imports_and_trains_over_https(department):
    _, link, trust = department
    user = User(link, "first", verify=trust)
    project = user.post("/projects/", name="Department").headers["Location"]
    corpus, *_ = user.import_files(project, {"rows.tsv": as_tsv([("label", "text"), *REGISTERS]).encode()})
    job = user.post(f"{project}models/new/", name="M", preset="fast", corpora=corpus.split("/")[2]).headers[
        "Location"
    ]
    eventually(lambda: user.http.get(job).is_redirect)
    page = user.open(user.http.get(job).headers["Location"])
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")
    assert "Strict-Transport-Security" in page.headers
    assert all(cookie.secure for cookie in user.http.cookies.jar)


def test_the_rate_limit_spans_both_servers_and_goes_by_the_real_address(department):
    environment, _, trust = department

    def statuses(address):
        transport = httpx.HTTPTransport(local_address=address, verify=trust)
        with httpx.Client(transport=transport, base_url=environment["NBSITE_URL"]) as visitor:
            return [
                visitor.get("/login/", headers={"X-Forwarded-For": f"127.0.1.{n}"}).status_code
                for n in range(12)
            ]

    assert statuses("127.0.0.2") == statuses("127.0.0.3") == [200] * 10 + [429] * 2


def test_the_embedded_set_up_shares_its_rate_limit_between_processes_too(tmp_path):
    limit = {"NBSITE_MAX_VISITOR_REQUESTS_PER_MINUTE": "3"}
    with running_site(tmp_path, **limit) as one, running_site(tmp_path, "serve", **limit) as two:
        statuses = [
            httpx.get(f"{site.url}login/", trust_env=False).status_code for site in (one, two, one, two)
        ]
    assert statuses == [200, 200, 200, 429]
