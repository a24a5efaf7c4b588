"""Measure what lineprof costs a program, beside other tools, as ratios to the plain build from one interleaved run."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import workloads

HERE = Path(__file__).resolve().parent
CLANG = ("clang-19", "clang++-19")
GCC = ("gcc", "g++")
COMPILE_TIMED = ["interp", "json"]
START_UP_RUNS = 300


@dataclass(frozen=True)
class Variant:
    name: str
    flags: tuple[str, ...] = ()
    compilers: tuple[str, str] = CLANG
    baseline: str = "plain"
    wrapper: tuple[str, ...] = ()  # a command, such as heaptrack, under which the baseline's program is run


@dataclass(frozen=True)
class Reading:
    seconds: float
    peak_mb: float
    output: bytes


def variants(build: Path, peers: bool) -> list[Variant]:
    plugin = f"-fplugin={build}/lib/lineprof.so"
    ours = [
        Variant("plain"),
        Variant("lineprof mode=counts", (plugin, "-fplugin-arg-lineprof-mode=counts")),
        Variant("lineprof", (plugin,)),
    ]
    others = [
        Variant("clang --coverage", ("--coverage",)),
        Variant("llvm-cov", ("-fprofile-instr-generate", "-fcoverage-mapping")),
        Variant("gcc", compilers=GCC, baseline="gcc"),
        Variant("gcc --coverage", ("--coverage",), GCC, "gcc"),
        Variant("heaptrack", wrapper=("heaptrack", "-o", "heaptrack.out")),
    ]
    return ours + others if peers else ours


class Bench:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("LINEPROF")}
        workloads.copy_libraries(scratch / "libraries")
        subprocess.run([CLANG[0], "-O2", HERE / "measure.c", "-o", scratch / "measure"], check=True)

    def folder(self, workload: str, variant: str) -> Path:
        path = self.scratch / workload / variant.replace(" ", "")
        path.mkdir(parents=True, exist_ok=True)
        return path

    def measure(self, command: list[str], folder: Path) -> Reading:
        result = self.scratch / "result"
        done = subprocess.run([self.scratch / "measure", result, *command], cwd=folder, env=self.environment,
                              capture_output=True)
        if done.returncode != 0 or b"lineprof:" in done.stderr:
            sys.exit(f"{' '.join(command)} failed in {folder.name}:\n{done.stderr.decode(errors='replace')}")
        nanoseconds, kibibytes = map(int, result.read_text().split())
        return Reading(nanoseconds / 1e9, kibibytes * 1024 / 1e6, done.stdout)

    def compile(self, workload: str, variant: Variant) -> Reading:
        command = workloads.compile_command(workload, variant.compilers, self.scratch / "libraries")
        return self.measure([*command, *variant.flags, "-o", "program"], self.folder(workload, variant.name))

    def run(self, workload: str, variant: Variant) -> Reading:
        program = self.folder(workload, variant.baseline if variant.wrapper else variant.name) / "program"
        return self.measure([*variant.wrapper, str(program)], self.folder(workload, variant.name))


def progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)


def print_table(title: str, columns: list[str], rows: dict[str, list[str]]) -> None:
    progress("")
    first = max(map(len, [title, *rows]))
    widths = [max(len(column), *(len(cells[i]) for cells in rows.values())) for i, column in enumerate(columns)]
    for name, cells in [(title, columns), ("-" * first, ["-" * width for width in widths]), *rows.items()]:
        print(f"| {name:{first}} |", *(f"{cell:>{width}} |" for cell, width in zip(cells, widths)))
    print(flush=True)


def run_interleaved(bench: Bench, workload: str, chosen: list[Variant], runs: int) -> dict[str, list[Reading]]:
    for variant in chosen:
        progress(f"{workload}: building {variant.name}")
        if not variant.wrapper:
            bench.compile(workload, variant)
    readings: dict[str, list[Reading]] = {variant.name: [] for variant in chosen}
    for run in range(runs):
        progress(f"{workload}: run {run + 1} of {runs}")
        for variant in chosen:
            readings[variant.name].append(bench.run(workload, variant))
    for variant in chosen:
        if not variant.wrapper and readings[variant.name][0].output != readings[variant.baseline][0].output:
            sys.exit(f"{workload} prints something else under {variant.name}")
    return readings


def report_runs(bench: Bench, names: list[str], chosen: list[Variant], runs: int) -> None:
    readings = {name: run_interleaved(bench, name, chosen, runs) for name in names}
    has_mean = set(workloads.IN_MEAN) <= set(names)
    rows = {}
    for variant in chosen:
        if variant.name != variant.baseline:
            ratios = {name: min(each.seconds for each in readings[name][variant.name])
                      / min(each.seconds for each in readings[name][variant.baseline]) for name in names}
            mean = [statistics.geometric_mean(ratios[name] for name in workloads.IN_MEAN)] if has_mean else []
            rows[variant.name] = [f"{ratio:.2f}" for ratio in [*mean, *ratios.values()]]
    print_table("Slowdown", ["mean"] * has_mean + names, rows)

    peaks = {variant: [statistics.median(each.peak_mb for each in readings[name][variant]) for name in names]
             for variant in ("plain", "lineprof")}
    rows = {variant: [f"{peak:.1f}" for peak in values] for variant, values in peaks.items()}
    rows["ratio, less 8 MB"] = [f"{max(ours - 8, 0) / plain:.2f}" for plain, ours in zip(*peaks.values())]
    print_table("Peak resident MB", names, rows)


def report_compiles(bench: Bench, names: list[str], ours: list[Variant], runs: int) -> None:
    rows: dict[str, list[str]] = {variant.name: [] for variant in ours[1:]}
    for name in names:
        progress(f"{name}: timing the compiler")
        rounds = [[bench.compile(name, variant).seconds for variant in ours] for _ in range(runs)]
        plain, *others = (min(each[i] for each in rounds) for i in range(len(ours)))
        for variant, seconds in zip(ours[1:], others):
            rows[variant.name].append(f"{seconds / plain:.2f}")
    print_table("Compile time", names, rows)


def report_start_up(bench: Bench, ours: list[Variant]) -> None:
    for variant in ours:
        folder = bench.folder("empty", variant.name)
        (folder / "empty.c").write_text("int main(void) { return 0; }\n")
        bench.measure([CLANG[0], "-O2", *variant.flags, "empty.c", "-o", "program"], folder)
    rounds = [[bench.run("empty", variant).seconds for variant in ours] for _ in range(START_UP_RUNS)]
    plain, *others = (statistics.median(each[i] for each in rounds) for i in range(len(ours)))
    rows = {variant.name: [f"{(seconds - plain) * 1e3:.2f}"] for variant, seconds in zip(ours[1:], others)}
    print_table("Start and exit", ["ms more"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/dev bench", description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD",
                        help=f"of {', '.join(workloads.NAMES)}; default: all")
    parser.add_argument("--build", type=Path, default=HERE.parent.parent / "build", help="lineprof's build folder")
    parser.add_argument("--runs", type=int, default=9, help="runs of each program (default: 9)")
    parser.add_argument("--compiles", type=int, default=3, help="timed compiles of each build (default: 3)")
    parser.add_argument("--no-peers", action="store_true", help="measure lineprof alone")
    args = parser.parse_args()
    names = args.workloads or workloads.NAMES
    if not set(names) <= set(workloads.NAMES) or args.runs < 1:
        parser.error(f"the workloads are {', '.join(workloads.NAMES)}, and --runs is at least 1")
    if not args.no_peers and not shutil.which("heaptrack"):
        parser.error("heaptrack is missing: install it, or give --no-peers")
    chosen = variants(args.build.resolve(), not args.no_peers)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        report_runs(bench, names, chosen, args.runs)
        if args.compiles > 0 and set(names) & set(COMPILE_TIMED):
            report_compiles(bench, [name for name in names if name in COMPILE_TIMED], chosen[:3], args.compiles)
        report_start_up(bench, chosen[:3])


if __name__ == "__main__":
    main()
