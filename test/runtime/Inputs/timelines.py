"""Describe the timeline of each line in the one process of the JSON profile on stdin."""

import json
import sys

(process,) = json.load(sys.stdin)["processes"]
for heap in sorted(process["line_heaps"], key=lambda each: each["line"]):
    values = [value for _, value in heap["timeline"]]
    shape = "rises" if values == sorted(values) else "moves"
    print(f"line {heap['line']}: {shape} to {values[-1]} in {len(values)} points")
