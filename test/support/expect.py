"""Check the figures that source files expect against `profmerge export --format csv`.

    statement;  // expect count=3 allocs=2 own_ns>=1e8 live_bytes<=100

An expectation is a column, then `=`, `>=` or `<=`, then a number, with no space between them. Expectations fill the
rest of the line. An empty cell reads as 0, except that an expectation on `count` needs a count. `column=none` asks for
an empty cell. Rows are matched by the file's base name and the line.

So that a slip cannot make a test pass, these are failures too: a comment that cannot be parsed, an unknown column, a
file that expects figures and has no row at all, and a run that has no expectation to check.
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
EXPECTATION = re.compile(r"([a-z_]+)(=(?=none)|[<>]?=(?=\d))(none|\d+(?:\.\d+)?(?:e\d+)?)")
# Finds near misses too, such as `//expect`, `/* expect` and `// Expects count=1`, so that they can be refused.
COMMENT = re.compile(r"(//|/\*)\s*(expect\b|(?i:expect)\w*\W+\w+\s*[<>=]).*")


def comments(source):
    """Yield (line, comment) for each comment in a file that is meant to hold expectations."""
    for line, text in enumerate(source.read_bytes().splitlines(), 1):
        if comment := COMMENT.search(text.decode(errors="replace")):
            yield line, comment[0].rstrip()


def parse(comment, columns):
    """Return (column, sign, value) for each expectation in a comment, or raise ValueError."""
    words = comment.split()
    if words[:2] != ["//", "expect"] or len(words) == 2:
        raise ValueError(f"cannot parse '{comment}'; write '// expect column=N'")
    expectations = []
    for word in words[2:]:
        match = EXPECTATION.fullmatch(word)
        if not match:
            raise ValueError(f"cannot parse '{word}'; write column=N, column>=N, column<=N or column=none")
        if match[1] not in columns:
            raise ValueError(f"the profile has no column {match[1]}")
        expectations.append(match.groups())
    return expectations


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
    files = {name for name, _ in rows}
    columns = reader.fieldnames or []
    messages = [f"--only: the profile has no column {column}" for column in only or [] if column not in columns]
    wanted = []
    for source in sources:
        for line, comment in comments(source):
            try:
                wanted += [(source, line, *each) for each in parse(comment, columns) if not only or each[0] in only]
            except ValueError as error:
                messages.append(f"{source}:{line}: {error}")
    if not wanted:
        messages.append("no expectation was checked")
    for source, line, column, sign, value in wanted:
        cell = rows.get((source.name, line), {}).get(column, "")
        if not holds(cell, column, sign, value):
            messages.append(f"{source}:{line}: {column} is {cell or 'empty'}, expected {sign}{value}")
        elif source.name not in files and value != "none":
            messages.append(f"{source}:{line}: the profile has no row of this file")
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
