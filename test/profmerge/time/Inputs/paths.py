"""Print each calling path of a JSON profile that has at least 30 ms of CPU time, outermost frame first."""

import json
import sys

profile = json.load(sys.stdin)
paths = []
for node in profile["nodes"]:
    if "parent" not in node:
        paths.append("")
        continue
    name = node.get("library") or f"{profile['functions'][node['function']]['name']}:{node['line']}"
    paths.append(f"{paths[node['parent']]}> {name} ")
    if sum(node.get(column, 0) for column in ("own_ns", "library_ns", "system_ns")) >= 3e7:
        print(f"[{paths[-1][2:-1]}]")
