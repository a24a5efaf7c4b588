"""Send signals to `profmerge run` in the ways that people and terminals do."""

import os
import pty
import signal
import subprocess
import sys

# Prints the name of each signal that it gets, and leaves at SIGUSR2.
LISTENER = """
import signal
wanted = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2, signal.SIGRTMIN}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print("ready", flush=True)
while (got := signal.sigwait(wanted)) != signal.SIGUSR2:
    print(got.name, flush=True)
print("done", flush=True)
"""
LISTEN = ["profmerge", "run", "--", sys.executable, "-c", LISTENER]


def start(command):
    watcher = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, process_group=0)
    assert watcher.stdout.readline() == "ready\n"
    return watcher


def finish(watcher):
    watcher.send_signal(signal.SIGUSR2)
    assert watcher.communicate()[0] == "done\n"
    assert watcher.returncode == 0


def handled_signals_reach_the_program():
    watcher = start(LISTEN)
    for number in signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGUSR1, signal.SIGRTMIN:
        watcher.send_signal(number)
        assert watcher.stdout.readline() == f"{number.name}\n"
    finish(watcher)


def a_fatal_signal_ends_both_after_the_summary():
    watcher = start(["profmerge", "run", "sh", "-c", "echo ready; exec sleep 100"])
    watcher.terminate()
    assert "killed by SIGTERM" in watcher.communicate()[1]
    assert watcher.returncode == -signal.SIGTERM


def job_control_stops_and_continues_both():
    watcher = start(LISTEN)
    watcher.send_signal(signal.SIGTSTP)
    assert os.WSTOPSIG(os.waitpid(watcher.pid, os.WUNTRACED)[1]) == signal.SIGTSTP
    watcher.send_signal(signal.SIGCONT)
    finish(watcher)


def ctrl_c_arrives_once():
    """The watcher is stopped meanwhile, so that a second copy could not merge with the first."""
    pid, descriptor = pty.fork()
    if pid == 0:
        os.execvp(LISTEN[0], LISTEN)
    with open(descriptor) as terminal:
        assert terminal.readline() == "ready\n"
        os.kill(pid, signal.SIGSTOP)
        os.waitpid(pid, os.WUNTRACED)
        os.write(descriptor, b"\x03")
        assert "SIGINT" in terminal.readline()
        os.kill(pid, signal.SIGCONT)
        os.kill(pid, signal.SIGUSR2)
        assert terminal.readline().endswith("done\n")
        assert os.waitpid(pid, 0)[1] == 0


handled_signals_reach_the_program()
a_fatal_signal_ends_both_after_the_summary()
job_control_stops_and_continues_both()
ctrl_c_arrives_once()
