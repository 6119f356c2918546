"""Loaded into every Python process of a recording, before the program and without changing how it starts."""

import os
import sys

FOLDER: str = os.path.dirname(__file__)


def allow_tracing(parent: int) -> None:
    """Where only a program's ancestors may trace it, this lets the children of `parent` do so too."""
    import ctypes

    PR_SET_PTRACER = 0x59616D61
    ctypes.CDLL(None).prctl(PR_SET_PTRACER, ctypes.c_ulong(parent), 0, 0, 0)


def profile_into(folder: str) -> None:
    import atexit
    import cProfile

    profile, exit_at_once = cProfile.Profile(), os._exit

    def save() -> None:
        profile.disable()
        if any("_thread.start_" in str(entry.code) for entry in profile.getstats()):
            open(os.path.join(FOLDER, "threads"), "w").close()
        profile.dump_stats(os.path.join(folder, f"{os.getpid()}.pstats"))

    def save_and_exit(status: int) -> None:
        save()
        exit_at_once(status)

    # This is how multiprocessing ends a forked child.
    os._exit = save_and_exit
    atexit.register(save)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=profile.clear)
    profile.enable()


def load_the_hidden_one() -> None:
    sys.path[:] = [path for path in sys.path if path != FOLDER]
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = ours


load_the_hidden_one()
if "FLAMESMITH_RECORDING" in os.environ:
    profile_into(os.environ["FLAMESMITH_RECORDING"])
elif sys.platform == "linux":
    allow_tracing(int(os.environ["FLAMESMITH_PID"]))
