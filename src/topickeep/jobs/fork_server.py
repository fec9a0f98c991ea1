"""Start local jobs by forking a process that has the libraries loaded.

Loading them takes most of a short job's time: on two cores, the demo takes 12 s with this server and 22 s without it.
It loads none of our own stages, so each job still runs the code that its key was checked against.
"""

import atexit
import contextlib
import gc
import importlib
import json
import os
import select
import signal
import socket
import sys
import threading
from collections.abc import Callable

SERVE = "--serve"
ADDRESS = "TOPICKEEP_FORK_SERVER"  # an environment variable: a socket in a folder that only this user can enter
LIBRARIES = [
    "pydantic.main",
    "pyarrow.parquet",
    "pandas",
    "scipy.sparse",
    "numba",
    "scipy.special",
    "matplotlib.figure",
]


def hand_over(address: str, arguments: list[str]) -> int | None:
    """Have the server do this process's job, with its streams and surroundings. None if the server has gone."""
    with socket.socket(socket.AF_UNIX) as link:
        try:
            link.connect(address)
            socket.send_fds(link, [b"\0"], [0, 1, 2])
            link.sendall(f"{json.dumps([os.getcwd(), dict(os.environ), arguments])}\n".encode())
            if not link.recv(1):
                return None
        except OSError:
            return None
        if not (status := link.recv(1)):
            sys.exit("it was killed, perhaps for lack of memory.")
        return status[0]


def serve(listener: socket.socket, work: Callable[[list[str]], int]) -> None:
    """Until standard input closes, which it does when the workflow ends, however it ends."""
    atexit.register(os._exit, 0)  # runs last, and spares each job the unloading of those libraries
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    unloaded = LIBRARIES[::-1]
    while True:
        ready, _, _ = select.select([sys.stdin, listener], [], [], 0 if unloaded else None)
        if sys.stdin in ready:
            break
        if not ready:  # no job waits, so there is time for another library
            _load(unloaded.pop())
            continue
        link, _ = listener.accept()
        with link:
            if not os.fork():
                listener.close()
                arguments = _become_the_job(link)
                status = work(arguments)
                signal.signal(signal.SIGTERM, signal.SIG_IGN)  # the caller is about to leave, as it should
                link.send(bytes([status]))
                return
    address = listener.getsockname()
    os.unlink(address)
    os.rmdir(os.path.dirname(address))


def _load(name: str) -> None:
    library = importlib.import_module(name)
    if name == "numba":
        library.njit(lambda: 0)()  # its first call fills its type tables
    gc.freeze()


def _become_the_job(link: socket.socket) -> list[str]:
    """Take on the caller's streams, folder and environment, and return its arguments."""

    def stop_with_the_caller() -> None:
        with contextlib.suppress(OSError):
            os.read(watched, 1)
        os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    _, streams, _, _ = socket.recv_fds(link, 1, 3)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    folder, environment, arguments = json.loads(link.makefile("rb").readline())
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    link.send(b"\0")
    watched = os.dup(link.fileno())
    threading.Thread(target=stop_with_the_caller, daemon=True).start()
    return list(arguments)
