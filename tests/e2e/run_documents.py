"""Playbooks for the tests and benchmarks of the run pages."""

from tests.support.documents import chain, each, merge, playbook, task


def for_each(name, work, gather="$.Each.returnData"):
    """Run `work` for each of the input's `items`, then Merge."""
    return chain(each(), work, merge("Merge", gather, "Task Instance", taskName="Each"), name=name)


def delays(name="Delays"):
    """Each item is a number of seconds to wait."""
    return for_each(name, task("Hold", "delay", seconds="{{ $.Each.returnData }}"))


def scores(name="Scores", value="{{ $.Each.returnData.score }}"):
    """An item with no `score` fails."""
    return for_each(name, task("Score", "set", value=value), "$.Score.returnData")


def lookups(url, name="Look up"):
    address = url + "/ip/{{ $.Each.returnData }}"
    return for_each("Lookups", task(name, "http", url=address, retry={"attempts": 2, "delay": 0}))


def transcodes():
    """A block with one entry for each item. Its video lane fails for "corrupt", and waits for "long"."""
    corrupt = "{{ $.Each.returnData == 'corrupt' }}"
    return playbook(
        each(),
        task("Split", "split", lanes=["video", "audio"]),
        task("Probe", "fail", message="No video stream", when=corrupt, inside="Split"),
        task("Video", "delay", seconds="{{ 3600 if $.Each.returnData == 'long' else 0 }}", inside="Split"),
        task("Audio", inside="Split"),
        task("Join", "join", split="Split"),
        links="Start > Each > Split:video > Probe > Video > Join, Split:audio > Audio > Join",
        name="Transcodes",
    )
