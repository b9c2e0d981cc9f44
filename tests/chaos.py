"""`make chaos`: many runs on a real cluster, through random faults."""

import http.client
import random
import signal
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import redis

from tests.runtime.service import Service
from tests.support.cluster import Cluster
from tests.support.documents import call, delay, fan_out, task
from tests.support.server import Refused

ITEMS = 4
FAULTS = {  # Each with its weight.
    "kill_worker": 5,
    "drain_worker": 2,
    "freeze_worker": 2,
    "kill_server": 2,
    "empty_redis": 2,
    "crash_postgres": 2,
    "drop_messages": 2,
    "double_messages": 3,
}


class Faults:
    def __init__(self, cluster, chance):
        self.cluster, self.chance = cluster, chance
        self.redis = redis.Redis.from_url(cluster.redis.url)

    def _restart(self, process, number):
        process.stop(number)
        time.sleep(self.chance.uniform(0, 0.5))
        process.start()

    def kill_worker(self):
        self._restart(self.chance.choice(self.cluster.workers), signal.SIGKILL)

    def drain_worker(self):
        self._restart(self.chance.choice(self.cluster.workers), signal.SIGTERM)

    def freeze_worker(self):
        """Sometimes for long enough to be taken for dead."""
        worker = self.chance.choice(self.cluster.workers)
        worker.send(signal.SIGSTOP)
        time.sleep(self.chance.choice([1, 3, 11]))
        worker.send(signal.SIGCONT)

    def kill_server(self):
        self._restart(self.cluster.server, signal.SIGKILL)

    def empty_redis(self):
        self._restart(self.cluster.redis, signal.SIGKILL)
        self.redis.close()

    def crash_postgres(self):
        self._restart(self.cluster.postgres, signal.SIGQUIT)

    def drop_messages(self):
        self._with_queues(self.redis.delete)

    def double_messages(self):
        self._with_queues(lambda key: [self.redis.lpush(key, one) for one in self.redis.lrange(key, 0, -1)])

    def _with_queues(self, change):
        """Workers are stopped for a moment, so that there are messages to meddle with."""
        for worker in self.cluster.workers:
            worker.send(signal.SIGSTOP)
        time.sleep(1)
        for key in self.redis.keys("anabranch.*"):
            change(key)
        for worker in self.cluster.workers:
            worker.send(signal.SIGCONT)


def playbook(service):
    """Calls, timers and a Merge; then a POST, which must never be made twice."""
    report = task("Report", "http", method="POST", url=service.url + "/report-{{ $.DataSource.number }}")
    return fan_out(delay(0.2), call(service), concurrency=2, then=[report])


def items_of(number):
    return [f"{number}-{item}" for item in range(ITEMS)]


def insist(ask):
    """What a careful client does while the server is away."""
    deadline = time.monotonic() + 120
    while True:
        try:
            return ask()
        except (OSError, http.client.HTTPException, Refused) as error:
            if getattr(error, "status", 500) < 500 or time.monotonic() > deadline:
                raise
        time.sleep(0.1)


def judge(cluster, run, number, calls):
    """Name what is wrong with a run, or else how it ended."""
    try:
        ended = insist(lambda: cluster.api.wait(run, 60))
    except Refused:
        return "runs lost"
    if not ended["finishedAt"]:
        return "runs lost"
    instances = insist(lambda: cluster.api.all(f"/api/runs/{run['id']}/instances/?data=true"))
    fired = [one["rawData"] for one in instances if one["task"] == "All" and one["status"] == "done"]
    after = [one for one in instances if one["task"] == "Report"]
    if len(fired) > 1 or len(after) > 1:
        return "joins fired twice"
    if calls[f"report-{number}"] > 1:
        return "unsafe calls made twice"
    if fired != [items_of(number)] or not after:
        return "wrong results"
    if ended["status"] == "succeeded" and ended["results"] == {"Report": [f"report-{number}"]}:
        return "succeeded"
    unknown = "outcome is unknown" in (after[0].get("error") or {}).get("message", "")
    return "failed as promised: a POST was cut off" if unknown else "wrong results"


def chaos(folder, runs, faults, seed):
    chance, tally = random.Random(seed), Counter()
    with Service(seconds=0.15) as service, Cluster(folder) as cluster, ThreadPoolExecutor(4) as clients:
        path = f"/api/playbooks/{cluster.api.publish(playbook(service))}/runs/"
        harm, started = Faults(cluster, chance), []

        def start(number):
            time.sleep(0.25)
            body, key = (
                {"input": {"number": number, "items": items_of(number)}},
                {"Idempotency-Key": str(number)},
            )
            return insist(lambda: cluster.api.post(path, body, key))

        for count in range(1, faults + 1):
            started += [
                clients.submit(start, number) for number in range(len(started), runs * count // faults)
            ]
            time.sleep(chance.uniform(0.3, 0.8))
            (name,) = chance.choices(list(FAULTS), list(FAULTS.values()))
            print(f"Fault {count} of {faults}: {name.replace('_', ' ')}", file=sys.stderr, flush=True)
            getattr(harm, name)()
        accepted = [one.result() for one in started]
        for run in accepted:
            insist(lambda run=run: cluster.api.wait(run, 60))
        calls = service.calls()
        tally.update(judge(cluster, run, number, calls) for number, run in enumerate(accepted))
        tally["runs started twice"] = len(cluster.api.all("/api/runs/?limit=1000")) - len(accepted)
        tally["safe calls repeated"] = sum(
            n - 1 for item, n in calls.items() if not item.startswith("report")
        )
    return tally


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--logs", help="a folder to keep the processes' logs in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="anabranch-chaos-") as folder:
        tally = chaos(options.logs or folder, options.runs, options.faults, options.seed)
    broken = (
        "runs lost",
        "wrong results",
        "joins fired twice",
        "unsafe calls made twice",
        "runs started twice",
    )
    print(f"{options.runs} runs through {options.faults} faults, with seed {options.seed}")
    for name in dict.fromkeys((*broken, *tally)):
        print(f"{tally[name]:>7}  {name}")
    sys.exit(any(tally[name] for name in broken))


if __name__ == "__main__":
    main()
