"""Prints the rows of `profmerge diff --format json` in a form for FileCheck, and checks that they sum to the totals.

usage: rows.py [--lines] COLUMN...
"""

import json
import math
import os
import sys


def place(side):
    return "-" if side is None else os.path.basename(side["file"]) + (f":{side['line']}" if "line" in side else "")


def main():
    report = json.load(sys.stdin)
    columns = [word for word in sys.argv[1:] if word != "--lines"]
    for column, rest in report["rest"].items():
        summed = rest["difference"] + sum(row["figures"][column]["difference"] for row in report["rows"])
        assert math.isclose(summed, report["totals"][column]["difference"], abs_tol=1e-3), column
    if report["changed_rows"] == len(report["rows"]) and not report["sort"].endswith("_ns"):
        assert report["rest"][report["sort"]]["difference"] == 0
    for row in report["lines" if "--lines" in sys.argv else "rows"]:
        figures = [f"{row['figures'][column]['old']}>{row['figures'][column]['new']}" for column in columns]
        print(row["status"], place(row["old"]), place(row["new"]), *figures)
    print("end")


if __name__ == "__main__":
    main()
