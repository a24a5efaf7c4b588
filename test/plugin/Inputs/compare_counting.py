"""Compare every line's count with that of counting=plain, which puts a counter on each piece before optimization."""

import argparse
import csv
import io
import re
import shutil
import subprocess
import sys
from pathlib import Path

import expect

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "tools" / "bench"))
import workloads  # noqa: E402

PLAIN = ["-fplugin-arg-lineprof-counting=plain", "-fplugin-arg-lineprof-mode=counts"]
CSMITH_LEVELS = ["-O0", "-O1", "-O2", "-O3 -fPIC", "-Os", "-O2 -flto=thin -fuse-ld=lld"]
# Duktape seeds its hashes and its sort from addresses and the clock.
PINS = {
    "res->hash_seed = (duk_uint32_t) (duk_uintptr_t) res;": "res->hash_seed = 1;",
    "(duk_uint64_t) duk_time_get_ecmascript_time(res->heap_thread);": "1;",
    "res->rnd_state[1] ^= tmp_u64;": "res->rnd_state[1] ^= 2;",
}


def counts(command, seconds=None, column="count"):
    """Build and run. Return the output and each line's count, or None for a program that runs too long."""
    subprocess.run([*command, "-fverify-intermediate-code", "-o", "program"], check=True)
    shutil.rmtree("lineprof.out", ignore_errors=True)
    try:
        output = subprocess.run(["./program"], stdout=subprocess.PIPE, check=True, timeout=seconds).stdout
    except subprocess.TimeoutExpired:
        return None
    rows = csv.DictReader(io.StringIO(expect.export()))
    return output, {(row["file"], int(row["line"])): int(row[column]) for row in rows if row[column]}


def compare(name, wanted, got, same_lines):
    """Return how many lines agree. Across -O levels, only the lines that both builds have are compared."""
    if wanted[0] != got[0]:
        sys.exit(f"{name}: the program's output differs")
    lines = wanted[1].keys() | got[1].keys() if same_lines else wanted[1].keys() & got[1].keys()
    wrong = [f"{name}: {file}:{line} has {got[1].get((file, line))}, not {wanted[1].get((file, line))}"
             for file, line in sorted(lines) if wanted[1].get((file, line)) != got[1].get((file, line))]
    if wrong or len(lines) < 0.9 * len(wanted[1]):
        sys.exit("\n".join(wrong[:20]) or f"{name}: too many lines have no count")
    return len(lines)


def check_csmith(clang, seed):
    subprocess.run(["csmith", "--seed", str(seed), "--output", "random.c"], check=True)
    command = [*clang, "-w", "-I/usr/include/csmith", "random.c", "-lm"]
    wanted = counts([*command, "-O0", *PLAIN], seconds=5)
    if not wanted:
        return 0
    levels = ["-O2", CSMITH_LEVELS[seed % len(CSMITH_LEVELS)]]
    return sum(compare(f"seed {seed} {level}", wanted, counts([*command, *level.split()]), level == "-O0")
               for level in dict.fromkeys(levels))


def setjmp_lines(duktape):
    """Plain counting takes the second return of setjmp for a run of its line."""
    for name, part in re.findall(r'(?ms)^#line 1 "(.*?)"\n(.*?)(?=^#line |\Z)', duktape):
        for number, line in enumerate(part.split("\n"), 1):
            if "if (DUK_SETJMP(" in line:
                yield str(Path(name).resolve()), number


def workload_command(clang, name):
    """The command that builds a workload so that each run does the same."""
    libraries = Path("libraries").resolve()
    workloads.copy_libraries(libraries)
    text = (libraries / "duktape.c").read_text()
    for old, new in PINS.items():
        assert old in text, old
        text = text.replace(old, new)
    (libraries / "duktape.c").write_text(text)
    return workloads.compile_command(name, (clang[0], clang[0] + "++"), libraries) + clang[1:]


def check_workload(clang, name):
    command = workload_command(clang, name)
    wanted, got = counts([*command, *PLAIN]), counts(command)
    for place in setjmp_lines(Path("libraries/duktape.c").read_text()) if name == "interp" else []:
        wanted[1].pop(place, None)
        got[1].pop(place, None)
    return compare(name, wanted, got, True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=[0, 0], metavar=("FIRST", "END"))
    parser.add_argument("--program", help="a source file")
    parser.add_argument("--workload", action="append", default=[])
    parser.add_argument("clang", nargs=argparse.REMAINDER, help="Clang and its -fplugin flag")
    args = parser.parse_args()
    lines = sum(check_csmith(args.clang, seed) for seed in range(*args.seeds))
    lines += sum(check_workload(args.clang, name) for name in args.workload)
    if args.program:
        command = [*args.clang, args.program]
        lines += compare(args.program, counts([*command, *PLAIN]), counts(command), True)
    print(f"{lines} lines agree")
    sys.exit(lines == 0)


if __name__ == "__main__":
    main()
