"""Takes each stored column out of a profile in turn, as if it came from a release without it, and runs the reports."""

import csv
import json
import subprocess
import sys
from pathlib import Path

REPORTS = ["annotate", "summary", "top", "top --by function", "merge", "html -o page.html", "export --format callgrind"]


def profmerge(words, *inputs):
    return subprocess.run(["profmerge", *words.split(), *inputs], capture_output=True, text=True)


def rows_of(path):
    return list(csv.DictReader(profmerge("export --format csv", path).stdout.splitlines()))


sample = sys.argv[1]
whole = rows_of(sample)
for column in ["wait_ns", "allocs", "peak_bytes", "live_bytes", "copy_bytes"]:
    profile = json.loads(Path(sample).read_text())
    profile["measured"].remove(column)
    for row in profile["nodes"] + profile["line_figures"]:
        row.pop(column, None)
    Path("lacking.json").write_text(json.dumps(profile))

    kept = [name for name in whole[0] if name not in (column, "total_ns")]
    rows = rows_of("lacking.json")
    assert [[row[name] for name in kept] for row in rows] == [[row[name] for name in kept] for row in whole], column
    assert {row[column] for row in rows} == {""}, column
    for report in REPORTS:
        assert profmerge(report, "lacking.json").returncode == 0, (column, report)
    assert f"{column} was not measured" in profmerge(f"top --sort {column}", "lacking.json").stderr, column
    assert f"old side did not measure it: {column}." in profmerge("diff", "lacking.json", sample).stdout, column
