"""Writes the sample profile with many more calling paths, or checks the page that was made from that."""

import json
import re
import sys
from pathlib import Path

CALLERS, CALLEES = 400, 300


def write():
    """Each new path allocates 1 byte, except that the last one allocates 1,000."""
    profile = json.loads(Path(__file__).with_name("version-1.json").read_text())
    nodes = profile["nodes"]
    for caller in reversed(range(CALLERS)):
        parent = len(nodes)
        nodes.append({"parent": 0, "function": 1, "file": 0, "line": 100 + caller})
        for callee in range(CALLEES):
            nodes.append({"parent": parent, "library": f"f{callee}", "allocs": 1, "alloc_bytes": 1})
    nodes[-1]["alloc_bytes"] = 1000
    profile["runs"][0]["id"] += sys.argv[2]
    for process in profile["processes"]:
        process["id"] += sys.argv[2]
    json.dump(profile, sys.stdout)


def check():
    text = sys.stdin.read()
    page = json.JSONDecoder().raw_decode(text, re.search(r'\{"profile":', text).start())[0]["profile"]
    nodes = [dict(zip(page["nodes"]["fields"], row)) for row in page["nodes"]["rows"]]
    assert len(nodes) < CALLERS * CALLEES
    assert all(node["parent"] < index for index, node in enumerate(nodes))
    assert sum(node.get("alloc_bytes", 0) for node in nodes) == page["totals"]["alloc_bytes"]
    assert any(node["library"] == f"f{CALLEES - 1}" and node["alloc_bytes"] == 2000 for node in nodes)
    assert any(node["library"] == "(small paths)" for node in nodes)
    assert any("(small paths)" in note for note in page["notes"])


{"write": write, "check": check}[sys.argv[1]]()
