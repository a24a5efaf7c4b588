"""Writes JSON profiles of one small program, as different builds would record it. No optimizer has a say in them.

    full.json       mode=full. The loop on line 5 is slowed, and clamp is inlined into it. That on line 10 is not slowed
    quick.json      the same run, in which counting slowed nothing
    cost.json       mode=cost
    short.json      mode=cost, with too few samples to rank by
    unsampled.json  mode=cost, with no sample at all
    mixed.json      one program, in which clamp also has a copy that was compiled with mode=cost
    counts.json     mode=counts
    other.json      mode=full, of a program that shares no file with this one
    killed.json     killed in the loop on line 5, before that had recorded any pass
    snapshot.json   full.json, a quarter of the way through
"""

import copy
import json
from pathlib import Path

SOURCE = """static int clamp(int x) {
    return x > 99 ? 99 : x;
}
void brighten(char *p, int n) {
    for (int i = 0; i < n; i++) {
        p[i] = clamp(p[i] + 1);
        p[i] ^= 1;
    }
}
int main(void) { for (int i = 0; i < 10; i++)
    work(malloc(100));
    brighten(picture, 1000);
    if (failed)
        abort();
}""".split("\n")
CLAMP, BRIGHTEN, MAIN = range(3)
# For each line: its function, its count and its instructions.
LINES = {1: (CLAMP, 1000, 0), 2: (CLAMP, 1000, 4000), 4: (BRIGHTEN, 1, 4), 5: (BRIGHTEN, 1001, 3000),
         6: (BRIGHTEN, 1000, 2000), 7: (BRIGHTEN, 1000, 0), 10: (MAIN, 11, 36), 11: (MAIN, 10, 40), 12: (MAIN, 1, 4),
         13: (MAIN, 1, 4), 14: (MAIN, 0, 0)}
TIMES = ["own_ns", "library_ns", "system_ns", "total_ns"]
HEAP = ["allocs", "alloc_bytes", "total_alloc_bytes", "peak_bytes", "live_bytes", "copy_bytes"]


def at(line, **more):
    return {"function": LINES[line][0], "file": 0, "line": line, **more}


def sampled(samples):
    return {"samples": samples, "own_ns": samples * 10**6}


def full(name):
    spans = [("clamp", 1, 3, 1000), ("brighten", 4, 9, 1), ("main", 10, 15, 1)]
    return {
        "format": "lineprof-profile", "version": 2, "sampling": True, "warnings": [],
        "measured": ["count", *TIMES, *HEAP, "instructions"],
        "runs": [{"id": name, "start_ns": 1, "files": [0]}],
        "processes": [{"id": name, "run": 0, "host": "host", "program": "/app", "command": "./app", "pid": 7,
                       "rank": -1, "instrumented": True, "sampled": True, "heap_measured": True,
                       "instructions_measured": True, "start_ns": 1, "wall_ns": 10**9, "user_ns": 10**9,
                       "ending": "exit", "status": 0, "samples": 1000}],
        "files": [{"path": "app.c", "version": "0000000000000001", "text": SOURCE}],
        "functions": [{"name": function, "file": 0, "line": first, "first_line": first, "last_line": last,
                       "calls": calls} for function, first, last, calls in spans],
        "pieces": [at(line, count=count) for line, (_, count, _) in LINES.items()],
        "loops": [at(5, last_line=8, entries=1, passes=1000, own=9000, added=4504),
                  at(10, last_line=11, entries=1, passes=10, own=80, added=40)],
        "calls": [{"caller": BRIGHTEN, "file": 0, "line": 6, "callee": CLAMP, "count": 1000},
                  {"caller": MAIN, "file": 0, "line": 12, "callee": BRIGHTEN, "count": 1}],
        "line_figures": [at(line, instructions=cost) for line, (_, _, cost) in LINES.items() if cost],
        "library_costs": [{"name": "std::sort<...>(...)", "instructions": 912}],
        "nodes": [{}, at(12, parent=0), at(6, parent=1, **sampled(300)), at(2, parent=2, inlined=True, **sampled(600)),
                  at(11, parent=0, allocs=10, alloc_bytes=1000, **sampled(100))],
    }


def without_counts(profile, functions):
    for index in functions:
        profile["functions"][index]["no_counts"] = True
    if len(functions) == len(profile["functions"]):
        profile["measured"].remove("count")
        profile["processes"][0]["no_counts"] = True
        profile["calls"] = []
        for row in profile["functions"] + profile["pieces"] + profile["loops"]:
            for field in ["calls", "count", "entries", "passes", "own", "added"]:
                row.pop(field, None)
    return profile


def divided(profile, tables, fields, divisor):
    profile = copy.deepcopy(profile)
    for row in [row for table in tables for row in profile[table]]:
        row.update({field: row[field] // divisor for field in fields if field in row})
    return profile


def counts():
    profile = full("counts")
    profile.update(measured=["count"], sampling=False, line_figures=[], library_costs=[], nodes=[{}])
    profile["processes"][0].update(sampled=False, heap_measured=False, instructions_measured=False, samples=0)
    return profile


def other():
    profile = full("other")
    profile["files"][0]["path"] = "other.c"
    return profile


def killed():
    profile = full("killed")
    profile["processes"][0].update(ending="signal", status=9, ended_early=True)
    profile["loops"][0].update(passes=0, own=0, added=0)
    profile["functions"][CLAMP]["calls"] = 0
    del profile["calls"][0]
    for piece in profile["pieces"]:
        piece["count"] = {1: 0, 2: 0, 5: 1, 6: 0, 7: 0, 13: 0}.get(piece["line"], piece["count"])
    return profile


def snapshot():
    figures = ["count", "passes", "own", "added", "instructions", "samples", "own_ns", "wall_ns"]
    tables = ["pieces", "loops", "line_figures", "library_costs", "nodes", "processes"]
    profile = divided(full("full"), tables, figures, 4)
    profile["loops"][0]["added"] = 4504  # all that counting adds to this loop comes early
    profile["processes"][0]["ending"] = "running"
    return profile


cost = without_counts(full("cost"), [CLAMP, BRIGHTEN, MAIN])
profiles = {
    "full": full("full"), "quick": divided(full("quick"), ["loops"], ["added"], 2), "cost": cost,
    "short": divided(cost, ["nodes"], ["samples", "own_ns"], 100),
    "unsampled": divided(cost, ["nodes"], ["samples", "own_ns"], 10**10),
    "mixed": without_counts(full("mixed"), [CLAMP]), "counts": counts(), "other": other(), "killed": killed(),
    "snapshot": snapshot(),
}
for name, profile in profiles.items():
    Path(f"{name}.json").write_text(json.dumps(profile))
