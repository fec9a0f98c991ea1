"""What each rule runs: one job, described as JSON on standard input. Given a socket's number, it is the nursery."""

import gc
import json
import os
import signal
import socket
import sys

from topickeep.stages import nursery


def work() -> int:
    import traceback

    from topickeep.core.errors import InputError
    from topickeep.core.progress import show_progress
    from topickeep.stages.runner import run

    job = json.load(sys.stdin)
    sys.path.append(os.getcwd())  # for the user's own plug-ins, after the libraries, as when the job was planned
    show_progress(f"{job['title']}: ")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("cancelled, or out of time."))
    try:
        run(job)
    except (InputError, OSError, SystemExit) as error:
        print(f"Error: {job['title']}: {error}", file=sys.stderr)
        return 1
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
        gc.freeze()  # a last sweep on the way out is not worth its time
    return 0


if __name__ == "__main__":
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    if sys.argv[1:]:
        nursery.serve(socket.socket(fileno=int(sys.argv[1])), work)
    else:
        status = nursery.hand_over(address) if (address := os.getenv(nursery.ADDRESS)) else None
        sys.exit(work() if status is None else status)
