"""Times each of a set of features on some work, and on ten times that."""

from tests.benchmarks.timing import duration, finished, fresh_server, row, seconds_and_megabytes


class Features(dict):
    def add(self, name, size, has_memory=True):
        """Register a function that, given a server and a size, prepares some work and returns it."""
        return lambda prepare: self.setdefault(name, (size, has_memory, prepare))[-1]

    def measure(self, title):
        row(f"\n{title:<52}", "time", "ten times", "growth", "MB", "ten times")
        with fresh_server(ANABRANCH_MAX_WEBHOOKS_PER_SECOND="100000") as server:
            for name, (size, has_memory, prepare) in self.items():
                (small, less), (large, more) = (
                    seconds_and_megabytes(server, prepare(server, times * size), 5) for times in (1, 10)
                )
                memory = (f"{less:.0f}", f"{more:.0f}") if has_memory else ()
                row(f"{name}: {size:,}", duration(small), duration(large), f"{large / small:.1f}x", *memory)


def running(server, document, input, status="succeeded"):
    published = server.api.publish(document)
    return lambda: finished(server.api, published, input, status)
