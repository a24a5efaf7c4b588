"""Check the figures that source files expect against `profmerge export --format csv`.

    statement;  // expect count=3 allocs=2 own_ns>=1e8 live_bytes<=100

An empty cell reads as 0, except that an expectation on `count` needs a count. `column=none` asks for an empty cell.
Rows are matched by the file's base name and the line.
"""

import argparse
import csv
import io
import operator
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

COMPARISONS = {"=": operator.eq, ">=": operator.ge, "<=": operator.le}


def expectations(source):
    """Yield (line, column, sign, value) for each expectation in a file."""
    for line, text in enumerate(source.read_bytes().splitlines(), 1):
        comment = text.decode(errors="replace").partition("// expect ")[2]
        for column, sign, value in re.findall(r"(\w+)([<>]?=)(\S+)", comment):
            yield line, column, sign, value


def holds(cell, column, sign, value):
    if value == "none":
        return not cell
    if column == "count" and not cell:
        return False
    return COMPARISONS[sign](Decimal(cell or 0), Decimal(value))


def export(inputs=()):
    """Return the CSV of the inputs, or of the default folder."""
    command = ["profmerge", "export", "--format", "csv", *inputs]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.decode(errors="replace")


def failures(sources, table, only=None):
    """Return a message for each expectation of `sources` that the CSV text `table` does not meet."""
    reader = csv.DictReader(io.StringIO(table))
    rows = {(Path(row["file"]).name, int(row["line"])): row for row in reader}
    wanted = [(source, *each) for source in sources for each in expectations(source) if not only or each[1] in only]
    if not wanted:
        return ["the sources expect nothing"]
    messages = []
    for source, line, column, sign, value in wanted:
        cell = rows.get((source.name, line), {}).get(column, "")
        if column not in (reader.fieldnames or []):
            messages.append(f"{source}:{line}: the profile has no column {column}")
        elif not holds(cell, column, sign, value):
            messages.append(f"{source}:{line}: {column} is {cell or 'empty'}, expected {sign}{value}")
    return messages


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--input", action="append", default=[], help="a profile to read, instead of the default folder")
    parser.add_argument("--csv", type=argparse.FileType(errors="replace"), help="read this export (- for stdin)")
    parser.add_argument("--only", action="append", metavar="COLUMN", help="check this column and no other")
    parser.add_argument("sources", nargs="+", type=Path)
    args = parser.parse_args()
    table = args.csv.read() if args.csv else export(args.input)
    sys.exit("\n".join(failures(args.sources, table, args.only)) or None)


if __name__ == "__main__":
    main()
