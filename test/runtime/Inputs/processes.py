"""Print a line for each process of a profile, in the order of their starts, and then each warning."""

import json
import subprocess
import sys

merged = subprocess.run(["profmerge", "merge", *sys.argv[1:]], stdout=subprocess.PIPE, check=True).stdout
profile = json.loads(merged)
for process in sorted(profile["processes"], key=lambda each: each["start_ns"]):
    fields = [f"{name}={process.get(name, 0)}" for name in ("run", "ending", "status", "threads", "rank", "heap_peak")]
    marks = [name for name in ("sampled", "heap_measured", "ended_early") if process.get(name)]
    print("process", *fields, *marks, "$", process["command"])
for warning in profile["warnings"]:
    print("warning:", warning)
print("end")
