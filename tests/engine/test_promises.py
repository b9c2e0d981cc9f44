"""The four promises, on random playbooks with random timing and restores.

Each is checked from the finished run's instances by brute force, with none of the engine's counting.
"""

import os
from collections import Counter, defaultdict

import pytest

from engine.places import place
from engine.records import CANCELLED, DISCARDED, DONE, FAILED, MERGED, SKIPPED
from engine.rerun import rerun_recall
from engine.scope import scope
from engine.simulation import simulate
from engine.validation import compile_plan
from tests.engine.building import CATALOG
from tests.engine.random_playbooks import random_answers, random_playbook

SEEDS = range(int(os.environ.get("ANABRANCH_TEST_GRAPHS", 300)))
GATHERERS = ("merge", "funnel")


class Finished:
    def __init__(self, seed, timing, races, rerun_of=None):
        self.plan = compile_plan(random_playbook(seed, races), CATALOG)
        restores = seed if timing % 2 else None
        recall = rerun_of and rerun_recall(self.plan, rerun_of.run.reader)
        self.run = simulate(self.plan, {}, random_answers(seed, timing, races), recall, restores)
        self.of = {task: list(self.run.reader.scan(task)) for task in self.plan.tasks}
        self.can_cancel = any(
            task.spec.type == "funnel" or task.spec.config.get("afterCount") == "cancel"
            for task in self.plan.tasks
        )

    def tasks(self, *types):
        return [task for task in self.plan.tasks if task.spec.type in types]

    def groups(self, merge):
        found = defaultdict(list)
        for one in self.of[merge]:
            if one.link < 0 or not merge.named or one.parent.find(merge.named.name):
                found[self.group_of(merge, one.parent)].append(one)
        return found

    def group_of(self, merge, path):
        by = merge.type.group_by
        value = merge.type.key_paths[0].find(path) if by == "Path" else None
        return id_on(path, merge.block), id_on(path, merge.named) if by == "Task Instance" else None, value

    def members(self, carrier):
        """The paths in its rawData, found again from their playbook data."""
        for data in carrier.raw_data:
            name, entry = list(data.items())[-1]
            instance = self.of[self.plan.by_name[name]][entry["instanceNo"] - 1]
            yield self.run.reader.ledger.node(
                [instance.id, entry["index"]] if "index" in entry else instance.id
            )


def id_on(path, task):
    node = task and path.find(task.name)
    return node.id if node else None


def agree(first, second):
    theirs = scope(second)
    return all(
        node.id == theirs[task].id
        and (None in (node.index, theirs[task].index) or node.index == theirs[task].index)
        for task, node in scope(first).items()
        if task in theirs
    )


def reaches_directly(task, merge):
    """Whether a marker gets from one to the other with no Merge between."""
    return any(
        one is merge or (one.spec.type not in GATHERERS and reaches_directly(one, merge))
        for one in task.onward
    )


def check_merges_fire_once(run):
    for merge in run.tasks(*GATHERERS):
        count = merge.spec.config.get("condition", {}).get("count")
        for members in run.groups(merge).values():
            statuses = Counter(one.status for one in members)
            carriers = [one for one in members if one.status in (DONE, FAILED)]
            # A group that only a marker had opened leaves no instance when it is cancelled.
            was_cancelled = statuses[CANCELLED] or (run.can_cancel and statuses.keys() == {DISCARDED})
            if not merge.type.is_batched and not was_cancelled:
                assert len(carriers) == 1 or (not carriers and merge.type.may_close_early), merge
            assert merge.type.may_close_early or was_cancelled or not statuses[DISCARDED], merge
            assert sum(len(one.raw_data) for one in carriers) == statuses[MERGED] + sum(
                one.link >= 0 for one in carriers
            )
            assert all(len(one.raw_data) <= (count or 1e9) for one in carriers)


def check_joins_fire_once(run):
    for join in run.tasks("join"):
        entries = [one for one in run.of[join.partner] if one.status == DONE and not one.get("round")]
        assert len(run.of[join]) == len(entries)
        inside = [one for task in run.plan.tasks if join.partner in task.blocks for one in run.of[task]]
        for instance in run.of[join]:
            work = [one for one in inside if id_on(one, join.partner) == instance.parent.id]
            last = max([instance.parent.finished, *(one.finished for one in work)])
            is_throttled = any(one.get("concurrency") for one in work)
            assert (
                instance.finished >= last
                if is_throttled or instance.status == CANCELLED
                else instance.finished == last
            )
            unlinked = [one for one in work if one.status == FAILED and one.task.block is join.partner]
            if any(not one.get("takenIn") and "error" not in one.task.by_port for one in unlinked):
                assert instance.status in (FAILED, CANCELLED)


def check_waits_pair_all_they_can(run):
    for wait in (task for task in run.plan.tasks if task.is_wait):
        taken = {
            one: {run.plan.links[link].source: path for link, path in one.paths()} for one in run.of[wait]
        }
        for instance, paths in taken.items():
            assert len(paths) == len(instance.paths())
            assert all(agree(first, second) for first in paths.values() for second in paths.values())
            assert len({id_on(path, wait.block) for path in paths.values()}) == 1
            is_whole = len(paths) == len(wait.awaited)
            assert (
                is_whole
                or wait.spec.run_mode == "waitForActive"
                or instance.status != DONE
                or instance.get("round")
            )
            for later, theirs in taken.items():
                if (
                    later.id > instance.id
                    and CANCELLED not in (later.status, instance.status)
                    and not instance.get("round")
                ):
                    could_pair = all(
                        source not in paths
                        and id_on(path, wait.block) == id_on(instance, wait.block)
                        and all(agree(path, mine) for mine in paths.values())
                        for source, path in theirs.items()
                    )
                    assert not could_pair or later.get("round"), wait


def check_nothing_hangs(run):
    assert run.run.status in ("succeeded", "failed")
    assert not any(one.is_live for instances in run.of.values() for one in instances)


def check_merges_settle_at_once(run):
    """A group fires no later than the end of the last work that could have joined it."""
    for merge in run.tasks(*GATHERERS):
        before = [task for task in run.plan.tasks if task.bit & merge.ancestors]
        if any(task.spec.config.get("concurrency") for task in before):
            continue  # Any work of an item can then hold up the next item.
        loops = [task.partner for task in before if task.spec.type == "split" and task is not merge.block]
        for (entry, named, _), members in run.groups(merge).items():
            work = [
                one for task in before + loops for one in run.of[task] if id_on(one, merge.block) == entry
            ]
            if named and not loops and not any(task.has_gate for task in before):
                work = [one for one in work if id_on(one, merge.named) == named]
            ends = [one.finished for one in members if one.status in (DONE, FAILED)]
            assert max(ends, default=0) <= max(one.finished for one in work) or merge.spec.config.get(
                "timeout"
            ), merge


def check_failures_stop_their_groups(run):
    for merge in run.tasks("merge"):
        if merge.type.may_close_early or merge.type.fixed.on_failure == "continue":
            continue
        groups = run.groups(merge)
        for task in run.plan.tasks:
            if "error" in task.by_port or not reaches_directly(task, merge) or task.spec.type == "split":
                continue
            for failure in (one for one in run.of[task] if one.status == FAILED):
                if (merge.named and not failure.find(merge.named.name)) or (
                    merge.block and merge.block not in task.blocks
                ):
                    continue
                key = run.group_of(merge, failure)[:2]
                members = [one for group, found in groups.items() if group[:2] == key for one in found]
                assert not any(one.status == DONE for one in members), (merge, task)


def was_called(instance):
    return instance.status == DONE or instance.get("error", {}).get("message") == "No"


def check_concurrency(run):
    for unwind in run.tasks("unwind"):
        limit = unwind.spec.config["concurrency"]
        calls = [(one, scope(one).get(unwind)) for task in run.tasks("call") for one in run.of[task]]
        calls = [(one, item) for one, item in calls if item and item.index is not None and was_called(one)]
        for one, item in calls if limit else ():
            busy = {
                it.index
                for other, it in calls
                if it.id == item.id and other.started <= one.started < other.finished
            }
            assert len(busy) <= limit


CHECKS = [value for name, value in list(globals().items()) if name.startswith("check_")]


@pytest.mark.parametrize("kind", ["plain", "with races", "rerun"])
def test_joins_fire_once_on_time_and_whole(kind):
    for seed in SEEDS:
        run = Finished(seed, timing=seed, races=kind != "plain")
        if kind == "rerun":
            run = Finished(seed, timing=seed + 1, races=True, rerun_of=run)
        for check in CHECKS:
            try:
                check(run)
            except AssertionError as error:
                error.add_note(f"seed {seed}")
                raise


def leaves_it_to_chance(run):
    """Whether a path had a choice of partners, or a Merge went by what another's last arrival had."""
    for task, found in run.of.items():
        if task.is_wait:
            arrivals = [(run.plan.links[link].source, path) for one in found for link, path in one.paths()]
            for source, path in arrivals:
                partners = Counter(
                    other for other, theirs in arrivals if other is not source and agree(path, theirs)
                )
                if max(partners.values(), default=0) > 1:
                    return True
        elif task.spec.type == "merge":
            by = task.named or (task.type.key_paths and run.plan.by_name[task.type.key_paths[0].task])
            if by and any(one.bit & by.descendants & task.ancestors for one in run.tasks("merge")):
                return True
    return False


def outcome(run):
    gathered = {
        task.name: sorted(
            str([(path.name, path.index, place(path.instance)) for path in run.members(one)])
            for one in found
            if one.status in (DONE, FAILED)
        )
        for task, found in run.of.items()
        if task.spec.type in ("merge", "join")
    }
    skipped = {task.name: sum(one.status == SKIPPED for one in found) for task, found in run.of.items()}
    return run.run.status, run.run.summary["counts"], gathered, skipped


def test_gathered_data_is_in_the_same_order_whatever_the_timing():
    compared = 0
    for seed in SEEDS:
        first, second = (Finished(seed, timing, races=False) for timing in (0, 1))
        if not leaves_it_to_chance(first):
            compared += 1
            assert outcome(first) == outcome(second), f"seed {seed}"
    assert compared > len(SEEDS) / 2
