"""Celery's entry points."""

from uuid import UUID

from celery import shared_task

from playbooks.runtime import broker, worker

_STRATEGY = "playbooks.runtime.consuming:strategy"


@shared_task(name=broker.ADVANCE, Strategy=_STRATEGY)  # type: ignore[untyped-decorator]
def advance(run_id: str) -> None:
    worker.current().turns.take(UUID(run_id))


@shared_task(name=broker.PERFORM, Strategy=_STRATEGY)  # type: ignore[untyped-decorator]
def perform(*job_ids: str) -> None:
    worker.current().caller.call(map(UUID, job_ids))
