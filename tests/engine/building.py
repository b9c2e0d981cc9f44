"""Plans and simulates playbooks, with an outside task type whose answers a test gives."""

from typing import Any

from engine.simulation import simulate
from engine.task_types import BUILT_IN
from engine.task_types.base import Config, OutsideTask
from engine.validation import compile_plan
from tests.support.documents import playbook


class CallConfig(Config):
    value: Any = None


class Call(OutsideTask):
    name = title = "call"
    config = CallConfig


CATALOG = {**BUILT_IN, "call": Call}


def plan(*tasks, links=None, **options):
    return compile_plan(playbook(*tasks, links=links), CATALOG, **options)


def run(*tasks, links=None, input=None, **options):
    return simulate(plan(*tasks, links=links), input, **options)


def instances(simulation, name, status=None):
    reader = simulation.reader
    return [reader.detail(one) for one in reader.instances(name, status, limit=100_000)]


def counts(simulation, name):
    return simulation.summary["counts"].get(name, {})
