import multiprocessing
import os
import sys
import threading
import time


def hot(end):
    while time.time() < end:
        sum(range(999))


def rest():
    time.sleep(0.14)


def test_work():
    for _ in range(int(os.environ.get("TURNS", 10))):
        hot(time.time() + 0.06)
        rest()


if __name__ == "__main__":
    worker = {"fork": multiprocessing.Process, "thread": threading.Thread}[sys.argv[1]]
    started = worker(target=test_work)
    started.start()
    started.join()
