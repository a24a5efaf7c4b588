"""Check Python expressions against the JSON report on standard input, whose fields are their variables.

    profmerge top --format json | %check-json 'rows[0].count == 10' 'len(rows) == 3'
"""

import json
import sys
from types import SimpleNamespace


def main():
    text = sys.stdin.read()
    report = json.loads(text, object_hook=lambda fields: SimpleNamespace(**fields))

    def named(rows, name):
        (row,) = [row for row in rows if row.function == name]
        return row

    def marked(rows, mark):
        (row,) = [row for row in rows if row.source and row.source.endswith(f"// {mark}")]
        return row

    variables = {**vars(report), "named": named, "marked": marked}
    failed = [claim for claim in sys.argv[1:] if not eval(claim, variables)]
    if failed or len(sys.argv) < 2:
        sys.exit(f"{text}\nnot true: {failed}")


if __name__ == "__main__":
    main()
