"""Check that the loops marked as slowed are just those whose first line ends in `// slowed`."""

import json
import subprocess
import sys

lines = open(sys.argv[1]).read().splitlines()
wanted = {number: line.endswith("// slowed") for number, line in enumerate(lines, 1) if " for (" in line}
report = json.loads(subprocess.check_output(["profmerge", "top", "--by", "loop", "-n", "100", "--format", "json"]))
got = {row["line"]: row["slowed_by_counting"] for row in report["rows"]}
if got != wanted or not any(wanted.values()):
    sys.exit(f"wanted {wanted}\ngot    {got}")
