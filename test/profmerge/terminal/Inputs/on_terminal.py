"""usage: on_terminal.py WIDTH COMMAND...

Runs the command in the foreground of a terminal with that width and 24 rows, and prints all that it showed.
"""

import contextlib
import fcntl
import os
import pty
import subprocess
import sys
import termios

ours, theirs = pty.openpty()
termios.tcsetwinsize(theirs, (24, int(sys.argv[1])))
output = b""
with subprocess.Popen(sys.argv[2:], stdout=theirs, stderr=theirs, start_new_session=True,
                      preexec_fn=lambda: fcntl.ioctl(1, termios.TIOCSCTTY, 0)) as child:
    os.close(theirs)
    with contextlib.suppress(OSError):  # the terminal's end of file
        while chunk := os.read(ours, 65536):
            output += chunk
sys.stdout.buffer.write(output.replace(b"\r\n", b"\n"))
sys.exit(child.returncode)
