import base64
import gzip
import itertools
import time
from email.utils import formatdate

import pytest

from engine.settings import Settings
from playbooks.actions.http import Http, HttpConfig
from tests.actions.conftest import call, new_context, payload_of
from tests.support.http_mock import Answer, Raw
from tests.support.ports import reserve_port

pytestmark = pytest.mark.usefixtures("loopback_allowed")
JSON = {"Content-Type": "application/json"}


def test_values_survive_both_ways(service):
    value = {"z": 2**70, "a": ["é\x00\ud800", 1.5, None, False]}
    service.on("/", lambda request: Answer(request.body, 201, JSON | {"X-Id": "7"}))
    done = call(service.url, value, method="POST", json="{{ $.DataSource }}")
    assert list(done.return_data.items()) == list(value.items())
    assert list(done.raw_data) == ["status", "headers"]
    assert (done.raw_data["status"], done.raw_data["headers"]["x-id"]) == (201, "7")


def test_data_stays_text_in_a_url_and_a_query(service):
    service.on("/*", "ok")
    query = {"q": "{{ $.DataSource }}", "n": [1, True], "none": None}
    call(service.url + "/ip/{{ $.DataSource }}?a=1", "a/b?c&d#é %", query=query)
    text = "a%2Fb%3Fc%26d%23%C3%A9%20%25"
    assert service.requests[0].target == f"/ip/{text}?a=1&q={text}&n=1&n=true"
    call("{{ $.DataSource }}", f"{service.url}/a b?x=1#part")
    assert service.requests[1].target == "/a%20b?x=1"


@pytest.mark.parametrize(
    ("config", "content_type", "body"),
    [
        ({"json": False}, "application/json", b"false"),
        ({"form": {"a": "x y&", "b": [1, 2]}}, "application/x-www-form-urlencoded", b"a=x+y%26&b=1&b=2"),
        ({"body": "é"}, "text/plain; charset=utf-8", "é".encode()),
        ({"body": "<a/>", "headers": {"content-TYPE": "text/xml"}}, "text/xml", b"<a/>"),
    ],
)
def test_bodies(service, config, content_type, body):
    call(service.url, method="PUT", **config)
    [request] = service.requests
    assert (request.headers.get_all("Content-Type"), request.body) == ([content_type], body)


@pytest.mark.parametrize(
    ("path", "config", "data", "cause"),
    [
        ("/a/{{ $.DataSource }}/b", {}, "..", "lead somewhere else"),
        ("/", {"headers": {"X-A": "{{ $.DataSource }}"}}, "a\r\nX-B: b", "line break"),
        ("/", {"headers": {"a b": "c"}}, None, "cannot be the name of a header"),
        ("/", {"headers": {"Host": "other"}}, None, "is set for you"),
        ("/", {"query": {"a": "{{ $.DataSource }}"}}, "\ud800", "half of a character"),
        ("99/", {}, None, "port that is not valid"),
    ],
)
def test_a_request_that_cannot_be_sent_safely_is_not_sent(service, path, config, data, cause):
    failed = call(service.url + path, data, **config)
    assert cause in failed.message
    assert (failed.final, service.requests) == (True, [])


def test_a_header_keeps_its_spelling_and_replaces_the_usual_one(service):
    call(service.url, headers={"SOAPAction": 1, "accept": "text/xml", "X-None": None}, idempotencyHeader="")
    sent = dict(service.requests[0].headers.items())
    assert (sent["SOAPAction"], sent["accept"], len(sent)) == ("1", "text/xml", 5)


def test_only_web_urls_are_called(service):
    assert "must start with https://" in call("/relative").message
    assert "must start with https://" in call(service.url.replace("http", "ftp")).message
    assert "user name or password" in call(service.url.replace("//", "//ann:pw@")).message


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"url": "/", "json": {}, "body": ""}, "only one of"),
        ({}, "Give a url"),
        ({"url": "/", "paging": {"kind": "cursor"}}, "needs nextAt"),
        ({"url": "/", "paging": {"itemsAt": "$.a["}}, "place in the reply"),
    ],
)
def test_bad_settings_are_refused_at_publish(config, cause):
    [(_, message)] = Settings(HttpConfig, config).errors
    assert cause in message


@pytest.mark.parametrize(
    ("answer", "config", "expected"),
    [
        (Answer(status=204), {}, None),
        (Answer('{"a": 1}'), {}, {"a": 1}),
        (Answer("[not json"), {}, "[not json"),
        (Answer("007"), {}, "007"),
        (Answer("7"), {"replyAs": "json"}, 7),
        (Answer({"a": 1}), {"replyAs": "text"}, '{"a": 1}'),
        (Answer({"a": 1}), {"method": "HEAD", "maxReplyBytes": 1}, None),
        (Answer(b"\xef\xbb\xbf[1]", headers={"Content-Type": "application/problem+json"}), {}, [1]),
        (Answer(b"caf\xe9", headers={"Content-Type": "text/csv; charset=ISO-8859-1"}), {}, "café"),
        (Answer(b"caf\xe9"), {}, "café"),
        (Answer("\ufeffa,é".encode("utf-16-le")), {}, "a,é"),
        (Answer('["é"]', headers={"Content-Type": "application/json; charset=utf8mb4"}), {}, ["é"]),
        (Answer(" ", headers=JSON), {}, None),
        (Answer(b"", 204, {"Content-Encoding": "gzip"}), {}, None),
        (Raw([b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\n\r\nok"]), {}, "ok"),
        (
            Answer(b"\x89PNG", headers={"Content-Type": "image/png"}),
            {},
            base64.b64encode(b"\x89PNG").decode(),
        ),
        (Answer(gzip.compress(b"[1]"), headers=JSON | {"Content-Encoding": "gzip"}), {}, [1]),
        (Answer({"known": False}, 404), {"acceptStatuses": [404]}, {"known": False}),
        (
            Raw([b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n", b"1\r\nb\r\n0\r\n\r\n"]),
            {},
            "ab",
        ),
    ],
)
def test_replies(service, answer, config, expected):
    service.on("/", answer)
    done = call(service.url, **config)
    assert (done.port, done.return_data) == ("next", expected)


def test_a_bad_status_fails_with_the_reply_and_is_tried_once(service):
    service.on("/", Answer({"error": "broken"}, 500)).on("/html", Answer("<html>", 502, JSON))
    failed = call(service.url)
    assert (failed.kind, failed.return_data, failed.raw_data["status"]) == (
        "failed",
        {"error": "broken"},
        500,
    )
    assert failed.message.endswith('answered 500 Internal Server Error: {"error":"broken"}')
    assert len(service.requests) == 1
    assert call(service.url + "/html").message.endswith("answered 502 Bad Gateway.")


def test_retry_after(service):
    service.on("/", lambda request: Answer(status=429, headers={"Retry-After": request.query["v"]}))
    waits = [call(service.url, query={"v": text}).retry_after for text in ("7", "soon", "-1", "nan", "1e99")]
    assert waits == [7, None, None, None, 86_400]
    assert 200 < call(service.url, query={"v": formatdate(time.time() + 300, usegmt=True)}).retry_after <= 300


def dripping(start):
    def chunks(request):
        return Raw(itertools.chain([start], (time.sleep(0.02) or b"a" for _ in itertools.count())))

    return chunks


@pytest.mark.parametrize(
    ("answer", "config", "cause"),
    [
        (Answer("{oops", headers=JSON), {}, "not the JSON that it claims. Malformed JSON at line 1"),
        (Answer("[NaN]", headers=JSON), {}, "not the JSON that it claims"),
        (Answer("[" * 5000 + "]" * 5000, headers=JSON), {}, "nested deeper"),
        (
            Answer("a" * 11),
            {"maxReplyBytes": 10},
            "too big: it has more bytes than the limit of 10 (maxReplyBytes)",
        ),
        (
            Answer(gzip.compress(bytes(40 << 20), 1), headers={"Content-Encoding": "gzip"}),
            {},
            "MAX_REPLY_BYTES",
        ),
        (Raw(itertools.chain([b"HTTP/1.1 200 OK\r\n\r\n"], itertools.repeat(bytes(65536)))), {}, "too big"),
        (Answer("plain", headers={"Content-Encoding": "gzip"}), {}, "not compressed in the way"),
        (Answer(gzip.compress(b"whole")[:-9], headers={"Content-Encoding": "gzip"}), {}, "No whole reply"),
        (Answer(b"\x8b\x01", headers={"Content-Encoding": "compress"}), {}, "compressed with compress"),
        (Raw([b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc"]), {}, "No whole reply"),
        (Raw([]), {}, "No whole reply"),
        (Raw([b"SSH-2.0\r\n"]), {}, "No whole reply"),
        (lambda request: time.sleep(5), {"timeout": 0.1}, "timed out after 0.1 s"),
        (dripping(b"HTTP/1.1 200 OK\r\n\r\n"), {"timeout": 0.2}, "timed out after 0.2 s"),
        (dripping(b"HTTP/1.1 200 OK\r\nX-Slow: "), {"timeout": 0.2}, "timed out after 0.2 s"),
    ],
)
def test_a_fault_names_its_cause_and_spoils_no_later_call(service, answer, config, cause):
    service.on("/", answer).on("/well", "ok")
    failed = call(service.url, **config)
    assert failed.kind == "error"
    assert cause in failed.message
    assert call(service.url + "/well").return_data == "ok"


def test_a_closed_port():
    failed = call(f"http://127.0.0.1:{reserve_port()}/")
    assert (failed.kind, failed.final) == ("error", False)
    assert failed.message.endswith("Connection refused.")


def test_connections_are_kept_alive_and_cookies_are_not(service):
    service.on("/", Answer("ok", headers={"Set-Cookie": "id=1"}))
    for _ in range(5):
        call(service.url)
    assert len({request.client_port for request in service.requests}) == 1
    assert not any("Cookie" in request.headers for request in service.requests)


@pytest.mark.parametrize(
    ("status", "method", "then"),
    [
        (301, "POST", "GET"),
        (302, "PUT", "PUT"),
        (303, "PUT", "GET"),
        (307, "POST", "POST"),
        (308, "POST", "POST"),
    ],
)
def test_redirects(service, status, method, then):
    service.on("/a/old", Answer(status=status, headers={"Location": "../new?x=1"})).on("/new", "here")
    assert call(service.url + "/a/old", method=method, json=[1]).return_data == "here"
    last = service.requests[-1]
    assert (last.method, last.target, last.body) == (then, "/new?x=1", b"" if then == "GET" else b"[1]")


def test_redirects_can_be_turned_off_and_never_go_on_for_ever(service):
    service.on("/", lambda request: Answer(status=302, headers={"Location": request.query.get("to", "/")}))
    assert call(service.url, followRedirects=False).raw_data["headers"]["location"] == "/"
    assert "redirected more than 10 times" in call(service.url).message
    assert "cannot be followed" in call(service.url, query={"to": "mailto:a@example.com"}).message


def test_every_attempt_has_the_same_idempotency_key(service):
    first = new_context()
    for context in (
        first,
        new_context(run_id=first.run_id, attempt=2),
        new_context(run_id=first.run_id, instance=8),
    ):
        call(service.url, context=context, method="POST")
    call(service.url, headers={"idempotency-key": "mine"})
    call(service.url, idempotencyHeader="")
    one, again, other, own, none = (request.headers["Idempotency-Key"] for request in service.requests)
    assert one == again != other
    assert (own, none) == ("mine", None)


def test_only_idempotent_methods_are_repeated_after_a_crash():
    methods = ["GET", "HEAD", "PUT", "DELETE", "POST", "PATCH"]
    safe = [one for one in methods if Http.safe_to_repeat(payload_of(Http, {"url": "/", "method": one}))]
    assert safe == methods[:4]


def test_an_origin_that_was_encoded_is_explained(service):
    service.on("/ip/*", "ok")
    data = {"base": service.url, "host": service.url.removeprefix("http://"), "ip": "a b"}
    for url in ("{{ $.DataSource.base }}/ip", "http://{{ $.DataSource.host }}/ip"):
        advice = call(url, data).message.partition("one value: ")[2].removesuffix(".")
        assert call(advice, data).return_data == "ok"
