import os

import pytest

from tests.runtime.service import Service
from tests.support.cluster import Cluster, missing_programs
from tests.support.server import Server
lazy from tests.runtime.stepper import Stepper  # It needs Django, which is set up after this file is loaded.

SETTINGS = {"ANABRANCH_MAX_BODY_BYTES": "3000000", "ANABRANCH_MAX_WATCHED_INSTANCES": "50"}


class Embedded(Server):
    """The shape of a `Cluster`, where the one process is both server and worker."""

    @property
    def server(self):
        return self

    @property
    def workers(self):
        return [self]


@pytest.fixture(scope="session")
def embedded(tmp_path_factory):
    with Embedded(tmp_path_factory.mktemp("embedded"), SETTINGS) as running:
        yield running


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    if missing := missing_programs():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Not installed: {', '.join(missing)}")
    with Cluster(tmp_path_factory.mktemp("cluster"), env=SETTINGS) as running:
        yield running


@pytest.fixture(params=["embedded", "cluster"])
def site(request):
    """Real processes, in each of the two set-ups. A test leaves them all running."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def stepper(transactional_db, monkeypatch):
    return Stepper(monkeypatch)


@pytest.fixture
def service():
    with Service() as running:
        yield running
