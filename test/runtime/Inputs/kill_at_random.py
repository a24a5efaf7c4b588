"""Start a program again and again, kill it and its children at a random moment, and read what they left."""

import csv
import glob
import io
import os
import random
import signal
import subprocess
import sys
import time

import expect

program, kills = sys.argv[1], int(sys.argv[2])
moments = random.Random(1)
for kill in range(kills):
    process = subprocess.Popen(program, start_new_session=True)
    while kill % 4 == 0 and not glob.glob(f"lineprof.out/*-{process.pid}-*"):  # some get past start-up under any load
        time.sleep(0.001)
    time.sleep(moments.random() ** 2 * 0.008)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()

assert len(glob.glob("lineprof.out/*.lpraw")) >= kills // 4
rows = list(csv.DictReader(io.StringIO(expect.export(["lineprof.out"]))))
assert any(int(row["allocs"] or 0) > 0 for row in rows)
for row in rows:
    figures = {name: int(cell or 0) for name, cell in row.items() if name != "file"}
    assert all(0 <= figure < 2**48 for figure in figures.values()), row
    assert max(figures["live_bytes"], figures["peak_bytes"]) <= figures["alloc_bytes"], row
