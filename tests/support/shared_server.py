"""For a suite whose tests share one real server. Its conftest makes the `server` fixture with `serve`."""

from functools import cache

import pytest

from tests.support.server import Api, Server


def serve(folder, **options):
    with Server(folder, **options) as running:
        yield running
        assert "Traceback" not in running.output(), running.output()


@pytest.fixture
def api(server):
    # A new connection, since the server closes one that is idle for long.
    return Api(server.url, server.token)


@pytest.fixture
def as_role(server):
    """A client for a user who is named after their role."""
    return lambda role: Api(server.url, _token(server, role))


@cache
def _token(server, role):
    server.cli("user", "add", role, "--role", role, "--no-password")
    return server.cli("token", "create", role)
