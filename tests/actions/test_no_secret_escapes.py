"""Services echo every kind of secret at a real server, and everything that it shows or stores is searched."""

import base64
import json
from urllib.parse import quote

from websockets.sync.client import connect

from tests.support.documents import each, playbook, task
from tests.support.http_mock import Answer, HttpMock, Raw
from tests.support.server import Server
from tests.support.smtp_mock import SmtpMock

# Every secret holds this, which survives percent-encoding and escaping.
MARK = "Zq7Xv9Kp2Lm4"
SECRET = f"{MARK}/+=&Wd"


def forms_of(secret):
    """The mark, in hex, and in base64 at each offset."""
    shifted = [base64.b64encode(bytes(offset) + secret.encode())[4:-4] for offset in range(3)]
    return [secret.encode(), secret.encode().hex().encode(), *shifted]


def echo(request):
    seen = f"{request.target} {request.headers.items()} {request.body.decode()}"
    how = request.query["how"]
    if how == "garbage":
        return Raw([seen.encode() + b"\r\n"])
    encoded = [quote(seen), seen.encode().hex(), base64.b64encode(seen.encode()).decode()]
    headers = {"X-Echo": seen, "Set-Cookie": f"sid={MARK}cookie; Path=/"}
    return Answer({"echo": seen, "encoded": encoded, "sid": f"{MARK}cookie"}, int(how), headers)


def connections(service, mail):
    for auth in [
        {"kind": "bearer"},
        {"kind": "basic", "username": "ann"},
        {"kind": "header", "name": "X-Key"},
        {"kind": "query", "name": "key"},
        {"kind": "body", "name": "key"},
        {"kind": "oauth2", "clientId": "app", "tokenUrl": f"{service.url}/token"},
        {"kind": "url", "secret": f"{service.url}/hooks/{MARK}hook"},
    ]:
        yield {"name": auth["kind"], "baseUrl": service.url, "auth": {"secret": SECRET} | auth}
    auth = {"kind": "smtp", "sender": "a@example.com", "username": "a", "secret": SECRET, "startTls": False}
    yield {"name": "smtp", "baseUrl": mail.url, "auth": auth}


CALL = {
    "connection": "{{ $.Each.returnData[0] }}",
    "method": "POST",
    "query": {"how": "{{ $.Each.returnData[1] }}"},
    "json": {},
}
DOCUMENT = playbook(
    each("{{ $.DataSource }}"),
    task("Call", "http", **CALL, retry={"attempts": 2, "delay": 0}),
    task("Print", "code", code="print(data)\nreturn data"),
    task("Mail", "email", connection="smtp", to="b@example.com"),
    links="Start > Each > Call > Print, Start > Mail",
    name="Echoes",
)


def watch(server, run):
    address = f"ws://127.0.0.1:{server.port}/ws/runs/{run['id']}/"
    signed_in = {"Authorization": f"Bearer {server.token}"}
    with connect(address, additional_headers=signed_in, max_size=None, proxy=None) as socket:
        socket.send(json.dumps({"watch": "Call"}))
        messages = [json.loads(socket.recv(30))]
        while not (messages[-1]["status"] == "failed" and any(one["instances"] for one in messages)):
            messages.append(json.loads(socket.recv(30)))
        return messages


def test_no_secret_is_in_a_reply_an_export_the_stream_the_log_or_the_database(tmp_path):
    service = HttpMock().on("/token", {"access_token": f"{MARK}token", "token_type": "Bearer"}).on("/*", echo)
    server = Server(tmp_path, {"ANABRANCH_LOG_LEVEL": "DEBUG"})
    with service, SmtpMock(login=("a", "another")) as mail, server:
        api = server.api
        added = [api.post("/api/connections/", one) for one in connections(service, mail)]
        playbook = api.publish(DOCUMENT)
        items = [[one["name"], how] for one in added[:-1] for how in ("200", "500", "garbage")]
        run = api.run(playbook, items, wait=0)
        at = f"/api/runs/{run['id']}/"
        shown = {"stream": watch(server, run), "run": api.wait(run), "added": added}
        api.post(f"/api/playbooks/{playbook}/tests/", {"run": run["id"], "name": "Echoes"})
        shown["tests"] = [api.post(f"/api/connections/{one['id']}/test/") for one in added]
        shown["details"] = [api.get(f"{at}instances/{one['id']}/") for one in api.all(at + "instances/")]
        for path in [
            at + "export/?format=json",
            at + "export/?format=csv&task=Call",
            f"/api/playbooks/{playbook}/export/?data=true",
            "/api/connections/",
            "/api/audit/",
        ]:
            shown[path] = api.get(path)
        places = {name: str(value).encode() for name, value in shown.items()}
        places |= {str(file): file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}

    assert shown["run"]["counts"]["Call"] == {"done": 7, "failed": 14}
    assert b"*** is wrong" in places["details"]
    assert all(b"Bearer ***" in places[name] for name in ("stream", "details", at + "export/?format=json"))
    assert any(b"Bearer ***" in content for name, content in places.items() if "sqlite3" in name)
    assert [
        (name, form) for name, content in places.items() for form in forms_of(MARK) if form in content
    ] == []
