"""Check a Scalene export against the format's fields and rules, and against the CSV of the default folder."""

import csv
import io
import json
import subprocess
import sys
from math import isclose
from pathlib import Path

MB = 2**20
TOP = """files elapsed_time_sec memory max_footprint_mb max_footprint_fname max_footprint_lineno
    max_footprint_python_fraction growth_rate samples alloc_samples stacks program filename entrypoint_dir
    start_time_absolute start_time_perf gpu gpu_device"""
FILE = "lines functions percent_cpu_time imports leaks"
FUNCTION = """lineno line cpu_samples_list n_gpu_percent n_gpu_avg_memory_mb n_gpu_peak_memory_mb n_cpu_percent_python
    n_cpu_percent_c n_sys_percent n_core_utilization n_malloc_mb n_usage_fraction n_mallocs n_peak_mb n_growth_mb
    n_avg_mb n_python_fraction n_copy_mb_s memory_samples"""
SPANS = """ start_function_line end_function_line start_region_line end_region_line start_outermost_loop
    end_outermost_loop"""
SHARES = {"n_cpu_percent_python": ["own_ns"], "n_cpu_percent_c": ["library_ns"],
          "n_sys_percent": ["system_ns", "wait_ns"]}


def profmerge(*arguments):
    return subprocess.run(["profmerge", *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout


def check_samples(samples):
    assert len(samples) <= 100 and samples == sorted(samples)
    assert all(0 <= time <= summary["wall_ns"] and 0 <= size <= top["max_footprint_mb"] for time, size in samples)


def check_figures(line, row):
    def value(column):
        return int(row.get(column) or 0)

    wanted = {field: 100 * sum(map(value, columns)) / whole_ns for field, columns in SHARES.items()} | {
        "n_core_utilization": min(1, (value("own_ns") + value("library_ns")) / summary["wall_ns"] / summary["cores"]),
        "n_malloc_mb": value("alloc_bytes") / MB,
        "n_usage_fraction": value("alloc_bytes") / totals["alloc_bytes"],
        "n_mallocs": value("allocs"),
        "n_peak_mb": value("peak_bytes") / MB,
        "n_growth_mb": value("peak_bytes") / MB,
        "n_avg_mb": min(value("alloc_bytes") / (value("count") or 1), value("peak_bytes")) / MB,
        "n_python_fraction": 0,
        "n_copy_mb_s": value("copy_bytes") / MB / top["elapsed_time_sec"],
    }
    for field, figure in wanted.items():
        assert isclose(line[field], figure, abs_tol=1e-6), (line["lineno"], field, line[field], figure)


def check_file(path, file):
    lines = file["lines"]
    assert set(file) == set(FILE.split())
    assert [(each["lineno"], each["line"]) for each in lines] == list(enumerate(Path(path).read_text().splitlines(), 1))
    assert sum(line[field] for line in lines for field in SHARES) <= file["percent_cpu_time"] <= 100
    for line in lines:
        assert set(line) == set((FUNCTION + SPANS).split())
        assert 1 <= line["start_region_line"] <= line["lineno"] <= line["end_region_line"] <= len(lines)
        assert 1 <= line["start_outermost_loop"] <= line["lineno"] <= line["end_outermost_loop"] <= len(lines)
        check_samples(line["memory_samples"])
        check_figures(line, rows.get((path, line["lineno"]), {}))
    assert all(set(function) == set(FUNCTION.split()) for function in file["functions"])
    for number, leak in file["leaks"].items():
        assert 0 <= leak["likelihood"] <= 1 and leak["velocity_mb_s"] > 0 and lines[int(number) - 1]["memory_samples"]


text = Path(sys.argv[1]).read_text()
top = json.loads(text)
summary = json.loads(profmerge("summary", "--format", "json"))
totals = summary["totals"]
whole_ns = sum(totals.get(column) or 0 for columns in SHARES.values() for column in columns) or 1
table = csv.DictReader(io.StringIO(profmerge("export", "--format", "csv")))
rows = {(row["file"], int(row["line"])): row for row in table}

assert not set("<>&") & set(text)
assert set(top) == set(TOP.split()) and top["memory"]
assert set(top["files"]) == {path for path, _ in rows}
assert isclose(top["elapsed_time_sec"], summary["wall_ns"] / 1e9)
assert isclose(top["max_footprint_mb"], summary["heap"]["peak_bytes"] / MB)
assert isclose(top["growth_rate"], 100 * totals["live_bytes"] / totals["alloc_bytes"])
check_samples(top["samples"])
for name, each in top["files"].items():
    check_file(name, each)
