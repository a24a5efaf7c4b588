"""Measure what lineprof costs single hot loops, beside llvm-cov, as ratios to the plain build in interleaved runs."""

import argparse
import statistics
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from builds import (HERE, LLVM_COV, PLAIN, Bench, Variant, argument_parser, lineprof, print_processor, print_table,
                    progress)

PROGRAMS = ["loops", "blocks", "system"]
DEFAULT_FLAGS = ["-O2"]
# How often a running maximum changes cannot be counted in vector code, so the mean is also given without that loop.
SET_APART = "largest"

ByLoop = dict[str, float]


def variants(build: Path, peers: bool) -> list[Variant]:
    return [PLAIN, lineprof(build), lineprof(build, "cost")] + [LLVM_COV] * peers


def fastest_seconds(bench: Bench, program: str, chosen: list[Variant], runs: int) -> dict[str, ByLoop]:
    """Each loop's fastest time in each variant. Stops if two runs disagree on a loop's checksum."""
    fastest: dict[str, ByLoop] = {variant.name: {} for variant in chosen}
    checksums: dict[str, str] = {}
    for run in range(runs):
        progress(f"{program}: run {run + 1} of {runs}")
        for variant in chosen:
            times = fastest[variant.name]
            for loop, seconds, checksum in map(str.split, bench.run(program, variant).output.decode().splitlines()):
                if checksums.setdefault(loop, checksum) != checksum:
                    sys.exit(f"{loop} in {program}.c has another checksum under {variant.name}")
                times[loop] = min(float(seconds), times.get(loop, float("inf")))
    return fastest


def print_slowdowns(title: str, fastest: dict[str, ByLoop]) -> None:
    plain = fastest[PLAIN.name]
    ratios = {name: {loop: times[loop] / plain[loop] for loop in plain}
              for name, times in fastest.items() if name != PLAIN.name}
    rows = {loop: [f"{plain[loop] * 1e3:.1f}", *(f"{each[loop]:.2f}" for each in ratios.values())] for loop in plain}
    groups = {"": list(plain)}
    if SET_APART in plain:
        groups[f" without {SET_APART}"] = [loop for loop in plain if loop != SET_APART]
    for suffix, loops in groups.items():
        columns = [[each[loop] for loop in loops] for each in ratios.values()]
        rows[f"mean{suffix}"] = ["", *(f"{statistics.geometric_mean(column):.2f}" for column in columns)]
        rows[f"worst{suffix}"] = ["", *(f"{max(column):.2f}" for column in columns)]
    print_table(title, ["plain ms", *ratios], rows)


def report(bench: Bench, chosen: list[Variant], runs: int, flags: Sequence[str] = DEFAULT_FLAGS) -> None:
    for program in PROGRAMS:
        source = HERE / "loops" / f"{program}.c"
        for variant in chosen:
            progress(f"{program}: building {variant.name}")
            bench.compile(program, variant, [variant.compilers[0], "-pthread", *flags, str(source)])
        print_slowdowns(f"{source.name} at {' '.join(flags)}", fastest_seconds(bench, program, chosen, runs))


def main() -> None:
    parser = argument_parser("tools/dev bench loops", __doc__)
    parser.add_argument("--flags", nargs=argparse.REMAINDER, default=DEFAULT_FLAGS,
                        help="the compiler's flags, in place of -O2; this takes all the arguments after it")
    args = parser.parse_args()
    flags = [flag for argument in args.flags for flag in argument.split()]
    if args.runs < 1 or not flags:
        parser.error("--runs is at least 1, and --flags needs a flag")
    print_processor()
    with tempfile.TemporaryDirectory() as scratch:
        report(Bench(Path(scratch)), variants(args.build, not args.no_peers), args.runs, flags)


if __name__ == "__main__":
    main()
