"""Compare what pprof finds under each label of an export with what `top --by` says of the default folder."""

import json
import re
import subprocess
import sys

COLUMNS = {"count": "count", "own_ns": "ns", "alloc_bytes": "B", "instructions": "count", "at_peak_bytes": "B"}


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


for kind in "thread", "phase":
    rows = json.loads(output("profmerge", "top", "--by", kind, "--format", "json"))["rows"]
    assert len(rows) == 3, rows
    for row in rows:
        choice = "-tagignore=phase=." if row[kind] == "(no phase)" else f"-tagfocus={kind}=^{row[kind]}$"
        for column, unit in COLUMNS.items():
            text = output("go", "tool", "pprof", "-top", "-nodefraction=0", f"-sample_index={column}", f"-unit={unit}",
                          choice, sys.argv[1])
            found = int(re.search(r"accounting for (\d+)", text)[1])
            assert found == row[column], f"{kind} {row[kind]}: pprof has {found} of {column}, and top {row[column]}"
