"""Print the sample profile with names that hold each format's separators."""

import json
import sys
from pathlib import Path

profile = json.loads(Path(sys.argv[1]).read_text())
profile["functions"][0]["name"] = '(1) grow; "a, b"\nfn=tail 12'
profile["functions"][1]["name"] = "#main <é> & co"
json.dump(profile, sys.stdout)
