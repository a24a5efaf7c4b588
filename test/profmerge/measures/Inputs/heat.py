"""Checks that every report ranks a profile by the given measure, and that the page and the listing fold alike."""

import json
import re
import subprocess
import sys


def profmerge(*words):
    return subprocess.run(["profmerge", *words, sys.argv[1]], check=True, stdout=subprocess.PIPE, text=True).stdout


heat = sys.argv[2]
heading = "Hottest lines, by " + {"cpu_ns": "CPU time", "count": "count"}[heat]
assert heading in profmerge("annotate")
assert heading in profmerge("summary")
assert json.loads(profmerge("top", "--format", "json"))["sort"] == heat

profmerge("html", "-o", "page.html")
with open("page.html") as file:
    page = json.loads(re.search(r'id="report"[^>]*>(.*?)</script>', file.read(), re.S)[1])["profile"]
assert page["heat"] == heat

lines = [dict(zip(page["lines"]["fields"], row)) for row in page["lines"]["rows"]]
warm = {line["line"] for line in lines if line.get("warm")}
listed = {int(number) for number in re.findall(r"(\d+)  \| hit", profmerge("annotate", "--context", "0"))}
assert listed == {line for line in warm if line > 12}, (listed, warm)
print(*sorted(listed))
