"""Copies a merged profile, and gives its lines these times in place of their own.

usage: set_times.py IN.json OUT.json [cpu:LINE=SAMPLES | wait:LINE=MILLISECONDS | blocking:LINE=MILLISECONDS]...
"""

import json
import re
import sys

SAMPLE_NS = 4_000_000

with open(sys.argv[1]) as file:
    profile = json.load(file)
profile["nodes"] = [{}]
measured = {"count"}
for setting in sys.argv[3:]:
    kind, line, amount = re.split("[:=]", setting)
    node = {"parent": 0, "function": 0, "file": 0, "line": int(line)}
    if kind == "cpu":
        node |= {"samples": int(amount), "own_ns": int(amount) * SAMPLE_NS}
        measured |= {"own_ns", "library_ns", "system_ns", "total_ns"}
        profile["sampling"] = True
    else:
        node[f"{kind}_ns"] = int(amount) * 1_000_000
        measured |= {f"{kind}_ns", "wait_ns", "total_ns"}
    profile["nodes"].append(node)
profile["measured"] = sorted(measured)
with open(sys.argv[2], "w") as file:
    json.dump(profile, file)
