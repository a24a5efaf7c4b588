"""Exports the given profile under awkward paths, and reads the CSV back."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

PLAIN = ["a,b.c", 'say "hi".c', "two\nlines.c", "semi;colon.c", "my dir/größe 日本.c"]
FORMULAS = ["=1+1.c", "+x.c", "-x.c", "@x.c", "\tx.c", "\rx.c", " =x.c", '=A1,"x".c']

profile = json.loads(Path(sys.argv[1]).read_text())
for path in PLAIN + FORMULAS:
    profile["files"][0]["path"] = path
    command = ["profmerge", "export", "--format", "csv", "-"]
    text = subprocess.run(command, input=json.dumps(profile).encode(), capture_output=True, check=True).stdout.decode()
    rows = list(csv.DictReader(io.StringIO(text, newline="")))
    cells = [row["file"] for row in rows if row["line"] == "5" and row["count"] == "511"]
    assert cells == [path if path in PLAIN else "./" + path], (path, cells)
