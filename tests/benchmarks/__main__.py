"""`make bench`, or `make bench ARGS="joins calls"` for some parts. Keep the machine quiet."""

import sys
from importlib import import_module

PARTS = ("joins", "calls", "playbooks", "interfaces", "editor", "pages", "cluster")

for part in sys.argv[1:] or PARTS:
    if part not in PARTS:
        sys.exit(f"The parts are: {', '.join(PARTS)}")
    import_module(f"tests.benchmarks.{part}").main()
