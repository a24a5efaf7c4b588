"""Damages the given profile in many ways, and checks that each is refused for the right cause."""

import json
import subprocess
import sys
from pathlib import Path

TEXT = Path(sys.argv[1]).read_text()
MISSING = object()


def changed(*path, to):
    profile = row = json.loads(TEXT)
    for key in path[:-1]:
        row = row[key]
    if to is MISSING:
        del row[path[-1]]
    else:
        row[path[-1]] = to
    return json.dumps(profile)


def refused(text, cause):
    done = subprocess.run(["profmerge", "merge", "-"], input=text, capture_output=True, text=True)
    assert done.returncode == 2 and not done.stdout and cause in done.stderr, (cause, done.stderr)


for size in [*range(1, len(TEXT) - 1, 97), len(TEXT) - 2]:
    refused(TEXT[:size], "cut short")
for count in [-1, 1.5, 2**64, 1e300, "3", None, [3]]:
    refused(changed("pieces", 0, "count", to=count), '"count" has a wrong value')

sample = json.loads(TEXT)
leaf = next(i for i, node in enumerate(sample["nodes"]) if "library" in node)
deep = [{}] + [{"parent": i, "function": 0, "file": 0, "line": 1} for i in range(33000)]
refused(changed("version", to="1"), '"version" is missing or wrong')
refused(changed("pieces", to=MISSING), '"pieces" is missing')
refused(changed("pieces", 0, "count", to=MISSING), '"count" is missing')
refused(changed("pieces", 0, "line", to=0), '"line" has a wrong value')
refused(changed("pieces", 0, "file", to=2), '"file" has a wrong value')
refused(changed("pieces", 0, to=sample["pieces"][1]), "appears twice")
refused(changed("processes", to=sample["processes"] * 2), "appears twice")
refused(changed("processes", 0, "ending", to="soon"), '"ending" has a wrong value')
refused(changed("processes", 0, "heap", 0, to=[1]), '"heap" has a wrong value')
refused(changed("processes", 0, "stops", 0, "node", to=99), 'in "stops", "node" has a wrong value')
refused(changed("runs", 0, "files", 0, to=2), '"files" has a wrong value')
refused(changed("files", 0, "text", 0, to=MISSING), '"fingerprints" has a wrong value')
refused(changed("files", 0, "text", 0, to=1), '"text" has a wrong value')
refused(changed("measured", 0, to="speed"), "unknown column")
refused(changed("nodes", 1, "alocs", to=1), '"alocs" is not a known field')
refused(changed("nodes", 1, "parent", to=1), '"parent" has a wrong value')
refused(changed("nodes", leaf + 1, "parent", to=leaf), "does not fit the tree")
refused(changed("nodes", to=deep), "more than 32768 deep")
refused(TEXT + TEXT, "more text after its end")
refused(TEXT.replace('"count":511', '"count":511,"count":1'), '"count" appears twice')
refused(TEXT.replace('"pieces":[', '"pieces":' + "[" * 100000), "nested too deeply")
refused(TEXT.replace('"pieces":[', '"pieces":[[' + "0," * 5000000 + "0],"), "more than 4194304 values")
