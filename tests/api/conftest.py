"""These tests use a real server, as a client would. Each makes its own playbooks, so they share one."""

import pytest

from tests.support.shared_server import api, as_role, serve

__all__ = ["api", "as_role"]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    yield from serve(tmp_path_factory.mktemp("api"))
