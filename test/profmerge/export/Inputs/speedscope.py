"""Open a file in speedscope, in headless Chromium, and print the rows of its table of frames."""

import base64
import html
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

page = Path(shutil.which("speedscope")).resolve().parents[1] / "dist/release/index.html"
data = base64.b64encode(Path(sys.argv[1]).read_bytes()).decode()
script = Path("load.js").resolve()
script.write_text(f"speedscope.loadFileFromBase64({json.dumps(sys.argv[1])}, {json.dumps(data)})")
command = ["chromium", "--headless", "--no-sandbox", "--disable-background-networking", "--user-data-dir=browser",
           "--enable-unsafe-swiftshader", "--window-size=1200,900", "--virtual-time-budget=20000", "--dump-dom",
           f"{page.as_uri()}#localProfilePath={script}&view=sandwich"]
document = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout
for row in re.findall(r"<tr\b.*?</tr>", document, re.S):
    print(" | ".join(html.unescape(re.sub(r"<[^>]*>", "", cell)) for cell in re.findall(r"<td\b.*?</td>", row, re.S)))
