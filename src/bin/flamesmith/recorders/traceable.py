"""Becomes the Python program that its arguments name, such that py-spy may attach to it."""

import ctypes
import os
import sys

# Where only a program's ancestors may trace it, this lets the children of its parent do so too.
PR_SET_PTRACER: int = 0x59616D61
ctypes.CDLL(None).prctl(PR_SET_PTRACER, ctypes.c_ulong(os.getppid()), 0, 0, 0)
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
