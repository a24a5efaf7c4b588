"""List the labels of the default folder's profile, each with its figures on the lines marked `// row NAME`.

    labels.py thread|phase SOURCE [PROFMERGE ARGUMENT...]

It fails unless the labels add up to the whole on every line.
"""

import collections
import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import expect

SHOWN = ["count", "allocs", "live_bytes", "at_peak_bytes"]
ADDING_UP = ["allocs", "alloc_bytes", "live_bytes", "at_peak_bytes", "copy_bytes", "instructions", "own_ns",
             "library_ns", "system_ns", "wait_ns", "blocking_ns"]


def rows_of(arguments):
    return {(row["file"], int(row["line"])): row for row in csv.DictReader(io.StringIO(expect.export(arguments)))}


def labels_of(kind, arguments):
    """Map each label to its threads, or to its starts and work."""
    inputs = [word for word in arguments if not word.startswith("--")]
    profile = json.loads(subprocess.run(["profmerge", "merge", *inputs], stdout=subprocess.PIPE, check=True).stdout)
    labels = collections.defaultdict(collections.Counter)
    for process in profile["processes"]:
        for group in process.get("thread_groups", []) if kind == "thread" else []:
            labels[group["label"]].update(threads=group["threads"])
        for phase in process.get("phases", [{"name": "", "starts": 1}]) if kind == "phase" else []:
            labels[phase["name"] or "(no phase)"].update(starts=phase["starts"], work=phase.get("work", 0))
    return labels


def main():
    kind, source, *arguments = sys.argv[1:]
    lines = enumerate(Path(source).read_text().splitlines(), 1)
    marks = {number: found[1] for number, text in lines if (found := re.search(r"// row (\S+)$", text))}
    sums = collections.Counter()
    for label, figures in sorted(labels_of(kind, arguments).items()):
        print(f"{kind} {label}:", *(f"{name}={value}" for name, value in figures.items()))
        for place, row in rows_of([f"--{kind}={label}", *arguments]).items():
            sums.update({(place, column): int(row[column] or 0) for column in ADDING_UP})
            shown = [f"{column}={row[column]}" for column in SHOWN if int(row[column] or 0)]
            if place[1] in marks and place[0].endswith(Path(source).name) and shown:
                print(" ", marks[place[1]], *shown)
    for place, row in rows_of(arguments).items():
        for column in ADDING_UP:
            assert sums[place, column] == int(row[column] or 0), (place, column, sums[place, column], row[column])
    print("end")


if __name__ == "__main__":
    main()
