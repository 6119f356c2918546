"""Runs a program under cProfile. `python -m cProfile` would hide its exit code."""

import atexit
import cProfile
import os
import runpy
import sys

recording: str = sys.argv[1]
first: str = sys.argv[2]
profile = cProfile.Profile()
atexit.register(profile.dump_stats, recording)

if first[:2] in ("-m", "-c"):
    subject, *arguments = [first[2:]] * (len(first) > 2) + sys.argv[3:]
    sys.argv, sys.path[0] = [first[:2], *arguments], os.getcwd()
    if first[:2] == "-m":
        profile.runcall(runpy.run_module, subject, run_name="__main__", alter_sys=True)
    else:
        profile.runcall(exec, subject, {"__name__": "__main__"})
else:
    sys.argv, sys.path[0] = sys.argv[2:], os.path.dirname(os.path.realpath(first))
    profile.runcall(runpy.run_path, first, run_name="__main__")
