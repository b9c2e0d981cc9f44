"""The server behind real nginx, with deploy/nginx.conf and TLS."""

import shutil
import signal
import socket
from contextlib import suppress

import pytest

from tests.accounts.helpers import HELLO
from tests.support.certificates import Authority
from tests.support.ports import reserve_port
from tests.support.programs import lacking
from tests.support.server import PASSWORD, ROOT, Process, Server, eventually

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
WATCH = """(id) => new Promise((resolve, reject) => {
    const socket = new WebSocket(`wss://${location.host}/ws/runs/${id}/`);
    socket.onmessage = ({data}) => JSON.parse(data).finishedAt && resolve(JSON.parse(data).counts);
    socket.onclose = ({code}) => reject(new Error(`closed with ${code}`));
})"""


def nginx_before(server, port, folder):
    site = (ROOT / "deploy/nginx.conf").read_text().replace("/etc/anabranch", str(folder))
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8000", f":{server.port}")
    for name, pem in zip(("fullchain", "privkey"), Authority(folder).issue("127.0.0.1"), strict=True):
        (folder / f"{name}.pem").write_text(pem)
    scratch = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    whole = f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {scratch}\n{site}}}"
    (folder / "nginx.conf").write_text(whole)
    return Process([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], folder / "nginx.log")


def listens(port):
    with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if not NGINX:
        lacking("nginx is not installed")
    folder, port = tmp_path_factory.mktemp("nginx"), reserve_port()
    public_url = f"https://127.0.0.1:{port}"
    with Server(folder, {"ANABRANCH_PUBLIC_URL": public_url}) as running:
        nginx = nginx_before(running, port, folder).start()
        try:
            eventually(lambda: listens(port), what="nginx")
            running.plain_url, running.url = running.url, public_url
            yield running
        finally:
            nginx.stop(signal.SIGTERM)


def test_sign_in_run_and_watch_over_tls(new_page, server):
    page = new_page(ignore_https_errors=True)
    assert "max-age=" in page.goto("/runs").headers["strict-transport-security"]
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("/runs")
    cookies = {cookie["name"]: cookie for cookie in page.context.cookies()}
    assert cookies["sessionid"]["secure"] and cookies["sessionid"]["httpOnly"]

    def post(path, body):
        headers = {"X-CSRFToken": cookies["csrftoken"]["value"], "Origin": server.url}
        return page.request.post(path, data=body, headers=headers | {"X-Forwarded-For": "192.0.2.1"}).json()

    playbook = post("/api/playbooks/", {"document": HELLO})["id"]
    post(f"/api/playbooks/{playbook}/publish/", {})
    run = post(f"/api/playbooks/{playbook}/runs/", {"input": "x" * 2_000_000})
    assert page.evaluate(WATCH, run["id"])["Echo"] == {"done": 1}

    trail = page.request.get("/api/audit/?limit=1").json()
    assert trail["results"][0]["address"] == "127.0.0.1"
    assert trail["next"].startswith(server.url)
    past_the_proxy = page.request.get(f"{server.plain_url}/runs", max_redirects=0)
    assert past_the_proxy.headers["location"] == f"{server.url}/runs"
