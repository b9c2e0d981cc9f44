import hmac
import json
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import urllib3

from tests.support.documents import task
from tests.support.server import eventually
from tests.waits.helpers import chain, echo, only, refusal, runs_of, status

FORM = "application/x-www-form-urlencoded"


def webhook(api, document=None, **settings):
    return api.post(
        f"/api/playbooks/{api.publish(document or echo())}/triggers/", {"kind": "webhook", **settings}
    )


def call(hook, body=b"{}", content_type="application/json", headers=None, method="POST"):
    headers = {"Content-Type": content_type} | (headers or {})
    with urllib3.PoolManager(retries=False) as pool:
        return pool.request(method, hook["url"], body=body, headers=headers)


def input_of(api, reply):
    assert reply.status == 202, reply.data
    return api.wait(reply.json())["results"]["Echo"][0]


@pytest.mark.parametrize(
    ("content_type", "body", "expected"),
    [
        ("application/json", b'{"z": 9007199254740993, "a": "\\u0000"}', {"z": 9007199254740993, "a": "\0"}),
        ("application/vnd.api+json; charset=utf-8", b"[1]", [1]),
        (FORM, b"a=1&b=caf%C3%A9+noir&a=2&c=", {"a": ["1", "2"], "b": "café noir", "c": ""}),
        (FORM, b'{"sent": "by curl -d"}', {"sent": "by curl -d"}),
        ("text/plain", "{{ 1 + 1 }} é".encode(), "{{ 1 + 1 }} é"),
        ("text/xml; charset=latin-1", b"<a>\xe9</a>", "<a>é</a>"),
        ("application/json", b"", {}),
    ],
)
def test_the_body_is_the_input(api, content_type, body, expected):
    assert json.dumps(input_of(api, call(webhook(api), body, content_type))) == json.dumps(expected)


def test_a_multipart_form_keeps_every_byte_of_a_file(api):
    content = b"Subject: hi\r\n\r\n\xff"
    form = urllib3.encode_multipart_formdata({"note": "é", "mail": ("a.eml", content, "message/rfc822")})
    file = {
        "filename": "a.eml",
        "contentType": "message/rfc822",
        "size": 16,
        "base64": b64encode(content).decode(),
    }
    assert input_of(api, call(webhook(api), *form)) == {"note": "é", "mail": file}


@pytest.mark.parametrize(
    ("content_type", "body", "cause"),
    [
        ("application/json", b'{"a": }', "line 1, column 7"),
        ("application/json", b"[" * 500 + b"]" * 500, "nested deeper"),
        ("text/plain", b"\xff", "not text"),
        ("text/plain; charset=nonsense", b"a", "character set"),
        ("multipart/form-data; boundary=x", b"junk", "form cannot be read"),
        ("application/json", b"{}", "host is required"),
    ],
)
def test_a_bad_body_starts_nothing_and_is_noted(api, content_type, body, cause):
    hook = webhook(api, echo(inputs=[{"name": "host", "required": True}]))
    reply = call(hook, body, content_type)
    assert reply.status == 400
    assert cause in reply.json()["detail"]
    assert cause in api.get(f"/api/triggers/{hook['id']}/")["problem"]
    assert runs_of(api, hook["playbook"]) == []


def test_a_signature_covers_the_body(api):
    hook = webhook(api, secret="shared words", signatureHeader="X-Signature")
    assert (hook["signed"], "shared words" in json.dumps(hook)) == (True, False)
    digest = hmac.digest(b"shared words", b"[1]", "sha256")
    for signature in (f"sha256={digest.hex()}", digest.hex().upper(), b64encode(digest).decode()):
        assert call(hook, b"[1]", headers={"X-Signature": signature}).status == 202
        assert call(hook, b"[2]", headers={"X-Signature": signature}).status == 401
    assert call(hook, b"[1]").status == call(hook, b"[1]", headers={"X-Signature": "é"}).status == 401
    api.patch(f"/api/triggers/{hook['id']}/", {"secret": None})
    assert call(hook).status == 202


def test_a_burst_with_repeated_keys_starts_one_run_for_each_key(api):
    hook = webhook(api)
    with ThreadPoolExecutor(12) as pool:
        replies = list(
            pool.map(
                lambda n: call(hook, b"%d" % (n // 3), headers={"Idempotency-Key": f"k{n // 3}"}), range(60)
            )
        )
    assert [input_of(api, reply) for reply in replies] == [n // 3 for n in range(60)]
    assert len(runs_of(api, hook["playbook"])) == 20


def test_only_the_newest_address_works_and_viewers_do_not_see_it(api, as_role):
    old = webhook(api)
    new = api.post(f"/api/triggers/{old['id']}/rotate/")
    assert (call(old).status, call(new).status, call(new, None, method="GET").status) == (404, 202, 405)
    assert as_role("viewer").get(f"/api/triggers/{old['id']}/")["url"] is None
    api.delete(f"/api/triggers/{old['id']}/")
    assert call(new).status == 404


def test_it_says_why_it_cannot_start_a_run(api):
    playbook = api.post("/api/playbooks/", {"document": echo()})["id"]
    hook = api.post(f"/api/playbooks/{playbook}/triggers/", {"kind": "webhook", "enabled": False})
    assert refusal(api.post, hook["url"]) == (409, "This webhook is turned off.")
    api.patch(f"/api/triggers/{hook['id']}/", {"enabled": True})
    assert "has not been published" in refusal(api.post, hook["url"])[1]
    api.post(f"/api/playbooks/{playbook}/publish/")
    api.post(f"/api/playbooks/{playbook}/archive/")
    assert "is archived" in refusal(api.post, hook["url"])[1]


def test_calls_past_the_rate_limit_are_told_when_to_come_back(api):
    hook = webhook(api, perMinute=3)
    replies = [call(hook) for _ in range(5)]
    assert [reply.status for reply in replies] == [202, 202, 202, 429, 429]
    assert 1 <= int(replies[-1].headers["Retry-After"]) <= 20


def test_respond_answers_the_caller_while_the_run_goes_on(api):
    first = task("First", "respond", status=201, body={"got": "{{ $.DataSource }}"}, headers={"X-Case": 7})
    hook = webhook(
        api, chain(first, task("Second", "respond", status=500), task("Slow", "delay", seconds=600)), wait=20
    )
    reply = call(hook, b"[9007199254740993]")
    assert (reply.status, reply.json(), reply.headers["X-Case"]) == (201, {"got": [9007199254740993]}, "7")
    run = {"id": reply.headers["Anabranch-Run"]}
    eventually(lambda: status(api, run) == "waiting")
    assert only(api, run, "Second")["rawData"]["first"] is False


def test_a_page_in_a_reply_cannot_act_as_the_server(api):
    page = task("Reply", "respond", body="<p>{{ $.DataSource }}</p>", headers={"Content-Type": "text/html"})
    reply = call(webhook(api, chain(page), wait=20), b'"hi"')
    assert (reply.data, reply.headers["Content-Type"]) == (b"<p>hi</p>", "text/html")
    assert reply.headers["Content-Security-Policy"] == "sandbox"
    assert (
        "may not set Set-Cookie"
        in refusal(api.publish, chain(task("R", "respond", headers={"Set-Cookie": "a"})))[1]
    )


def test_a_line_break_in_a_header_fails_the_task(api):
    hook = webhook(api, chain(task("Reply", "respond", headers={"X-Note": "{{ $.DataSource }}"})), wait=20)
    reply = call(hook, b'"a\\r\\nb"')
    assert (reply.status, reply.json()["status"]) == (500, "failed")
    assert "line break" in only(api, reply.json(), "Reply")["error"]["message"]


def test_with_no_respond_the_caller_learns_only_how_the_run_stands(api):
    ended = call(webhook(api, wait=20))
    assert (ended.status, list(ended.json())) == (200, ["id", "status"])
    assert call(webhook(api, chain(task("Slow", "delay", seconds=600)), wait=1)).status == 202


def test_callers_that_wait_hold_no_threads(api, server):
    hook = webhook(
        api,
        chain(task("Ask", "approval"), branches={"approved": task("Reply", "respond", body="ok")}),
        wait=60,
    )
    threads = psutil.Process(server.process.pid).num_threads
    before = threads()
    with ThreadPoolExecutor(60) as pool:
        replies = [pool.submit(call, hook) for _ in range(60)]
        asked = eventually(
            lambda: (found := api.all(f"/api/approvals/?playbook={hook['playbook']}"))[59:] and found
        )
        assert threads() - before < 40
        for approval in asked:
            api.post(f"/api/approvals/{approval['id']}/answer/", {"choice": "approved"})
    assert {reply.result().data for reply in replies} == {b"ok"}
