"""Checks the profile of no-line.c, which is on standard input."""

import json
import sys

profile = json.load(sys.stdin)
whole = profile["totals"]["own_ns"]
calls = next(function["calls"] for function in profile["functions"] if function["name"] == "run")
no_line = sum(node.get("own_ns", 0) for node in profile["nodes"] if node.get("line") == 0)
lines = profile["lines"]

assert no_line > 0, "no sample fell on code without a line"
assert sum(line.get("own_ns", 0) for line in lines) + no_line == whole, "the figures do not add up"
rare = [line for line in lines if line.get("count", whole) <= calls + 1]
assert rare and all(line.get("own_ns", 0) < whole / 25 for line in rare), rare
assert max(line.get("total_ns", 0) for line in rare) > 0.9 * whole, "the call of run lacks some of its time"
