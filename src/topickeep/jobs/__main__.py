"""What each rule runs: `python -m topickeep.jobs WORKSPACE OUTPUT...` does the job that makes those outputs."""

import gc
import os
import socket
import sys

from topickeep.jobs import fork_server


def work(arguments: list[str]) -> int:
    """Our modules load only here, so that a forked job runs the code that its key is checked against."""
    from topickeep.jobs.entrance import enter

    status = enter(*arguments)
    sys.stdout.flush()
    gc.freeze()  # a last sweep on the way out is not worth its time
    return status


if __name__ == "__main__":
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    if sys.argv[1] == fork_server.SERVE:
        fork_server.serve(socket.socket(fileno=int(sys.argv[2])), work)
    else:
        address = os.getenv(fork_server.ADDRESS)
        status = fork_server.hand_over(address, sys.argv[1:]) if address else None
        sys.exit(work(sys.argv[1:]) if status is None else status)
