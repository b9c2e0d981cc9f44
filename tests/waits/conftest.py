"""One real server for all these tests. Each makes its own playbooks and domains."""

import pytest

from tests.support.shared_server import api, as_role, serve

__all__ = ["api", "as_role"]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    yield from serve(tmp_path_factory.mktemp("waits"), env={"ANABRANCH_MAX_PLAYBOOK_DEPTH": "4"})
