"""add_runtime_leaves.py PROFILE FACTOR: prints the profile with FACTOR times 100 ms of CPU time in "(lineprof)"."""

import json
import sys
from pathlib import Path

profile, factor = json.loads(Path(sys.argv[1]).read_text()), int(sys.argv[2])
nodes = profile["nodes"]
(process,) = profile["processes"]
(stop,) = process["stops"]


def leaf(parent, **figures):
    return {"parent": parent, "library": "(lineprof)", **{name: value * factor for name, value in figures.items()}}


for node in nodes[1:]:
    node["parent"] += node["parent"] > 0
nodes.insert(1, leaf(0, library_ns=20_000_000, samples=5))
nodes.append(leaf(6, library_ns=60_000_000, system_ns=20_000_000, samples=20))
nodes.append(leaf(stop["node"] + 1, wait_ns=7_000_000))
stop["node"] = len(nodes) - 1
json.dump(profile, sys.stdout)
