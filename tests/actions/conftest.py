"""Performs one action as the worker would, against servers on loopback."""

import json
import uuid

import pytest

from engine.expressions import PlainData
from engine.settings import Settings
from engine.values import dumps
from playbooks.actions.base import CallContext
from playbooks.actions.http import Http
from tests.support.certificates import Authority
from tests.support.documents import chain, each, merge
from tests.support.http_mock import HttpMock
lazy from playbooks.api.connection_serializers import ConnectionSerializer

SECRET = "s3cr3t/k+y=é&<x>"
TOKEN = "tok-4f9a1c7e55d2"


def payload_of(action, config, data=None):
    settings = Settings(action.config, config)
    assert settings.errors == []
    return json.loads(dumps(action(settings).payload(PlainData({"DataSource": data}))))


def new_context(**fields):
    return CallContext(**{"run_id": uuid.uuid7(), "instance": 7, "attempt": 1} | fields)


def perform(action, config, data=None, context=None):
    return action.perform(payload_of(action, config, data), context or new_context())


def call(url="", data=None, context=None, **config):
    return perform(Http, {"url": url, **config}, data, context)


def for_each(work, concurrency=None):
    gather = merge("All", "$.Do.returnData", onFailure="continue")
    return chain(each(concurrency=concurrency), {"name": "Do"} | work, gather, name="Each")


@pytest.fixture
def service():
    with HttpMock() as mock:
        yield mock


@pytest.fixture
def stranger():
    """A second origin, which answers everything."""
    with HttpMock().on("/*", {"from": "stranger"}) as mock:
        yield mock


@pytest.fixture
def loopback_allowed(settings):
    settings.ALLOWED_NETWORKS = ["127.0.0.1/32"]


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture
def connect(transactional_db):
    """Adds a connection, named Service unless told otherwise."""

    def add(base_url, auth=None, **fields):
        body = {"name": "Service", "baseUrl": base_url, "auth": auth or {"kind": "none"}} | fields
        serializer = ConnectionSerializer(data=body)
        serializer.is_valid(raise_exception=True)
        return serializer.save()

    return add
