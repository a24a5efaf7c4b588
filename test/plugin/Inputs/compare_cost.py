"""Compare mode=cost with the plain build by its optimization remarks, and with counting=plain by its instructions."""

import argparse
import difflib
import subprocess
import sys

from compare_counting import compare, counts, workload_command

COST = "-fplugin-arg-lineprof-mode=cost"


def remarks(command):
    """Those of the optimizer. The back end does not run, since it sees the counters."""
    flags = ["-gline-tables-only", "-Rpass=.*", "-Rpass-missed=.*", "-fno-caret-diagnostics", "-c", "-emit-llvm"]
    done = subprocess.run([*command, *flags, "-o", "program.bc"], check=True, stderr=subprocess.PIPE, text=True)
    return [line for line in done.stderr.splitlines() if "remark:" in line]


def instructions(command):
    """Lines that executed none are left out, since one of those has a row only if a sample fell on it."""
    output, lines = counts(command, column="instructions")
    return output, {line: figure for line, figure in lines.items() if figure > 0}


def check(name, command):
    plain = remarks([word for word in command if not word.startswith("-fplugin")])
    ours = remarks([*command, COST])
    if plain != ours or not plain:
        sys.exit(f"{name}: " + "\n".join(list(difflib.unified_diff(plain, ours, lineterm=""))[:20] or ["no remarks"]))
    wanted = instructions([*command, COST, "-fplugin-arg-lineprof-counting=plain"])
    lines = compare(name, wanted, instructions([*command, COST]), True)
    print(f"{name}: {len(plain)} remarks and {lines} lines agree")
    if lines == 0:
        sys.exit(1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", help="a source file")
    parser.add_argument("--workload", action="append", default=[])
    parser.add_argument("clang", nargs=argparse.REMAINDER, help="Clang and its -fplugin flag")
    args = parser.parse_args()
    if args.program:
        check(args.program, [*args.clang, "-O2", args.program])
    for name in args.workload:
        check(name, workload_command(args.clang, name))


if __name__ == "__main__":
    main()
