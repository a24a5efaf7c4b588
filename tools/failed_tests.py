#!/usr/bin/env python3
"""Print the name and the last lines of each test that failed, from the results that lit wrote with --output.

lit prints a failure when it happens. A CI service may keep only the end of a long log, so tools/dev repeats them there.
"""

import argparse
import json
from pathlib import Path

FAILURES = {"FAIL", "XPASS", "UNRESOLVED", "TIMEOUT"}
LAST_LINES = 25
WIDEST_LINE = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="*", type=Path, help="an empty file means that lit did not finish")
    for path in parser.parse_args().results:
        for test in json.loads(path.read_text() or '{"tests": []}')["tests"]:
            if test["code"] in FAILURES:
                print(f"== {test['code']}: {test['name']} (in {path.parent})")
                for line in test["output"].splitlines()[-LAST_LINES:]:
                    print(line[:WIDEST_LINE])


if __name__ == "__main__":
    main()
