"""Runs a command at a terminal, and types the first argument at its prompt."""
import os, pty, sys

keys, *command = sys.argv[1:]

def read(terminal):
    text = os.read(terminal, 4096)
    if b"[y/N]" in text:
        os.write(terminal, keys.encode())
    return text

sys.exit(os.waitstatus_to_exitcode(pty.spawn(command, read)))
