from typing import TYPE_CHECKING

from engine.graph import Link, Task
from engine.joins.markers import Marker
from engine.lineage import Instance, Node, Order
from engine.values import Json

if TYPE_CHECKING:
    from engine.flow import Flow


class Gate:
    """Decides, for one run, what becomes of the paths that arrive at a join or at a task with a run mode."""

    def __init__(self, flow: Flow, task: Task) -> None:
        self.flow, self.task = flow, task
        self.ledger, self.counting = flow.ledger, flow.counting
        self.repeats_races = flow.recall is not None and flow.recall.has_winners(task)
        """If so, arrivals are set aside."""

    def arrive(self, path: Node, link: Link, order: Order) -> None:
        raise NotImplementedError

    def set_aside(self, instance: Instance) -> None:
        """It comes back through `let_in`."""
        self.hold_aside(instance)
        self.flow.races.keep(self, instance)

    def hold_aside(self, instance: Instance) -> None:
        """Later joins count it as still to come."""
        instance.note(aside=True)
        self.counting.take(instance, self.task.idle_watches, instance)

    def take_back(self, instance: Instance) -> None:
        instance.forget("aside")
        self.ledger.touched.append(instance)
        self.counting.release(instance)

    def let_in(self, instance: Instance) -> None:
        raise NotImplementedError

    def receive(self, marker: Marker, link: Link) -> bool:
        """Take a marker, and say whether it must be sent on from here."""
        return False

    def restore(self, live: list[Instance], notes: list[Json]) -> list[Instance]:
        """Take up the instances that wait here, and return the others. Earlier tasks are restored."""
        return live
