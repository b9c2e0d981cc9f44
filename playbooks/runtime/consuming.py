"""A Celery worker on a thread of this process."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from celery.bootsteps import CLOSE
from celery.concurrency.base import BasePool

from playbooks.runtime import broker, memory_transport
from playbooks.runtime.threadpool import ThreadPool


class Pool(BasePool):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.threads = ThreadPool(self.limit, "task")


def strategy(task: Any, app: Any, consumer: Any) -> Callable[..., None]:
    """How a task's messages are handled.

    Celery's default keeps track of results, retries and revocations. The database does all that here, and
    it costs a sixth of a small run.
    """
    threads = consumer.pool.threads

    def handle(message: Any, *_: Any) -> None:
        arguments = message.decode()[0]
        message.ack()
        # The rest stays in the broker for others. Celery's prefetch limit would see to that too, but a thread
        # that comes free does not wake the consumer.
        threads.wait_for_room()
        threads.submit(partial(task.run, *arguments))

    return handle


class Consumer:
    def __init__(self, name: str, queues: list[str], threads: int) -> None:
        self.ready = threading.Event()
        self.app = broker.make_app()
        self._controller = self.app.WorkController(
            hostname=name,
            queues=queues,
            include=["playbooks.tasks"],
            pool_cls=Pool,
            concurrency=threads,
            use_eventloop=False,
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
            ready_callback=lambda _: self.ready.set(),
        )
        self._thread = threading.Thread(target=self._controller.start, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Take no more messages. Tasks under way go on."""
        self._controller.consumer.blueprint.state = CLOSE
        self._controller.pool.threads.close(wait=False)
        memory_transport.wake_consumers()

    def finish_tasks(self) -> None:
        self._controller.pool.threads.close(wait=True)
