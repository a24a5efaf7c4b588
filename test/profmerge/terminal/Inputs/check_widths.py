"""Runs every report on terminals of several widths, and checks that it fits."""

import re
import subprocess
import sys
import unicodedata
from pathlib import Path

REPORTS = [
    "annotate old.json", "annotate old.json --exact", "annotate old.json --columns all", "summary old.json",
    "summary new.json old.json", "advise old.json", "leaks old.json", "callers allocate_or_give_up old.json --depth 3",
    "callers store.cpp:16 old.json", "top old.json --sort at_peak_bytes", "top old.json --exact",
    *(f"top old.json --by {unit}" for unit in ("line", "loop", "function", "file", "thread", "phase")),
    *(f"diff old.json new.json --by {unit}" for unit in ("line", "function", "file", "thread", "phase")),
    "diff old.json new.json --annotate", "diff old.json new.json --fail-above count=0% --fail-above alloc_bytes=0%",
    "bench --runs 2 true true", "run -- ./store with a long list of arguments that make it abort in the end",
    "top old.json --sort unknown", "callers Appen old.json",
]


def cells(line):
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in re.sub(r"\x1b\[[0-9;]*m", "", line))


def shown(width, report):
    command = [sys.executable, Path(__file__).with_name("on_terminal.py"), str(width), "env", "NO_COLOR=", "PAGER=",
               "TERM=xterm", "profmerge", *report.split()]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout.splitlines()


for report in REPORTS:
    for width in (40, 80, 100):
        lines = shown(width, report)
        assert len(lines) > 1, f"{report}: {lines}"
        wrong = [line for line in lines if cells(line) > width or "\x01" in line]
        assert not wrong, f"{report}, in {width} columns: {wrong[0]!r}"

# Code starts in the left half, whatever the columns, unless the user chose them.
for report in ("annotate old.json", "annotate old.json --exact", "annotate old.json --sort instructions"):
    for width in (80, 100, 120):
        listed = [line for line in shown(width, report) if re.search(r"\d\S*  \S*\|", line)]
        starts = {cells(line.partition("|")[0]) + 2 for line in listed}
        assert len(starts) == 1 and max(starts) <= width // 2, f"{report}, in {width} columns: code starts at {starts}"
