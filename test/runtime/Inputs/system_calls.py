"""Read the table in docs/system-calls.md.

With the names of rows, print their calls as a list for C. With none, compare the table with the source."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
# The source names these only to recognize the program's own calls.
RECOGNIZED = {"clone", "clone3", "exit_group", "fork", "prctl"}
# libc makes this one for the runtime's signal handler.
UNNAMED = {"rt_sigreturn"}

rows = {name: re.findall(r"`(\w+)`", calls)
        for name, calls in re.findall(r"^\| (\w+) \| (.*`) \|$", (ROOT / "docs/system-calls.md").read_text(), re.M)}
if sys.argv[1:]:
    print(*(f"SYS_{call}," for row in sys.argv[1:] for call in rows[row]))
else:
    folders = "runtime", "plugin/stub", "plugin/target"
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.[ch]")]
    named = {call for path in sources for call in re.findall(r"\bSYS_([a-z]\w*)", path.read_text())}
    listed = {call for calls in rows.values() for call in calls}
    differing = (named - RECOGNIZED) ^ (listed - UNNAMED)
    sys.exit(f"in only one of the source and the table: {sorted(differing)}" if differing else 0)
