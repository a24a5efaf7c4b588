"""Prints the sample profile, indented and with sorted keys, after running the argument on it as `p`."""

import json
import sys
from pathlib import Path


def rename(profile, suffix):
    """Makes it the profile of another run."""
    for row in profile["runs"] + profile["processes"]:
        row["id"] += suffix


sample = json.loads(Path(__file__).with_name("version-1.json").read_text())
exec(sys.argv[1], {"p": sample, "rename": rename})
json.dump(sample, sys.stdout, indent=2, sort_keys=True)
