"""Check conditions on `profmerge summary --format json`.

In a condition each field of the summary is a variable, members are attributes, and MB is 2**20.
"""

import argparse
import json
import subprocess
import sys
import time
from types import SimpleNamespace

PATIENCE_SECONDS = 60


def problem(inputs, conditions):
    done = subprocess.run(["profmerge", "summary", "--format", "json", *inputs], capture_output=True, text=True)
    if done.returncode != 0:
        return done.stderr
    summary = json.loads(done.stdout, object_hook=lambda fields: SimpleNamespace(**fields))
    for condition in conditions:
        if not eval(condition, {"MB": 2**20, **vars(summary)}):
            return f"this does not hold: {condition}\n{done.stdout}"
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wait", action="store_true", help="try again until they hold")
    parser.add_argument("--input", action="append", default=[])
    parser.add_argument("conditions", nargs="+")
    args = parser.parse_args()
    deadline = time.monotonic() + (PATIENCE_SECONDS if args.wait else 0)
    while (found := problem(args.input, args.conditions)) and time.monotonic() < deadline:
        time.sleep(0.1)
    sys.exit(found)


if __name__ == "__main__":
    main()
