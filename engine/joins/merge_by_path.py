"""A Merge by `Path`. Any path might have any value, so all its groups close together."""

from collections.abc import Hashable, Iterator
from typing import Any

from engine.counting import Tally
from engine.graph import Link, Watch
from engine.joins.gathering import pick
from engine.joins.group import Group
from engine.joins.keys import Keys
from engine.joins.markers import Marker, send
from engine.joins.merge import MergeGate
from engine.lineage import Instance, Node, by_order
from engine.values import Json


class HeldMarker:
    """A broken marker that waits for the groups to close. If there are none it will pass on."""

    def __init__(self, gate: PathMergeGate, marker: Marker) -> None:
        self.task, self.marker = gate.task, marker
        self.hold: list[Any] | tuple[()] = ()
        gate.counting.take(self, [self._as_marker(watch) for watch in gate.task.idle_watches], marker.path)

    def _as_marker(self, watch: Watch) -> Watch:
        """A Merge by Task counts a marker that went through its task, though the marker's path lacks it."""
        merge = watch.owner
        if watch is merge.watch and merge.named and self.marker.through & merge.named.bit:
            return merge.marker_watch or watch
        return watch

    def cancel(self, reason: str) -> None:
        """It is not work, so it stays. The group that it may come to must not be forgotten before then."""


class Groups:
    """The groups of one entry, or of the whole run."""

    def __init__(self, gate: PathMergeGate, tally: Tally) -> None:
        self.gate, self.tally = gate, tally
        self.by_key: dict[Hashable, Group] = {}
        self.keys = Keys()
        self.held: list[HeldMarker] = []
        self.saved = 0

    def exhausted(self) -> None:
        gate = self.gate
        markers = sorted((held.marker for held in self.held), key=by_order)
        if self.by_key:
            self._land(markers)
        else:
            for marker in markers:
                send(gate.flow, marker.passing(gate.task), gate.task)
        for group in self.by_key.values():
            gate.close(group)
        for held in self.held:
            gate.counting.release(held)
        self.by_key, self.keys = {}, Keys()

    def _land(self, markers: list[Marker]) -> None:
        """Land the markers in every group. The groups share the outcome, as there may be many of both."""
        shared = Group(self.gate, self.tally, self.gate.ledger.root)
        for marker in markers:
            shared.add_marker(marker)
        if cause := shared.cause():
            self.gate.flow.handle(cause, self.gate.task)
            for group in self.by_key.values():
                # A batched group with no remainder still owes a last firing, on the first marker's path.
                group.causes, group.first_marker = {cause: ()}, shared.first_marker

    def notes(self) -> Iterator[list[Json]]:
        if not self.tally.is_spent:
            causes = self.gate.flow.causes
            yield [self.gate.task.index, [held.marker.as_json(causes) for held in self.held[self.saved :]]]
            self.saved = len(self.held)


class PathMergeGate(MergeGate):
    def _groups(self, path: Node) -> Groups:
        tally = self.counting.find(self.watch, path)
        assert tally is not None
        groups = tally.waiter = tally.waiter or Groups(self, tally)
        return groups

    def group_of(self, path: Node) -> Group:
        key, problem = [], None
        for source in self.kind.key_paths:
            (value,), missing = pick(source, (path,), self.kind.missing_is_null)
            key.append(value)
            problem = problem or missing
        groups = self._groups(path)
        group = groups.by_key.get(identity := groups.keys.of(key))
        if group is None:
            group = groups.by_key[identity] = Group(self, groups.tally, path)
            group.key = key
        group.problem = group.problem or problem
        return group

    def key_of(self, group: Group, carrier: Instance) -> Json:
        return group.key

    def receive(self, marker: Marker, link: Link) -> bool:
        """It is broken, as an empty one does not stop here."""
        groups = self._groups(marker.path)
        groups.held.append(HeldMarker(self, marker))
        self.flow.unsaved[groups] = None
        return False

    def let_go(self, group: Group) -> None:
        """No work is known to be for one group alone."""

    def noted_group(self, sample: Node) -> Group | None:
        return self.group_of(sample) if self._groups(sample).tally.count else None

    def restore(self, live: list[Instance], notes: list[Json]) -> list[Instance]:
        for (markers,) in (note for note in notes if len(note) == 1):
            for marker in (Marker.from_json(stored, self.flow.causes) for stored in markers):
                if (groups := self._groups(marker.path)).tally.count:
                    groups.held.append(HeldMarker(self, marker))
                    groups.saved += 1
        return super().restore(live, [note for note in notes if len(note) > 1])
