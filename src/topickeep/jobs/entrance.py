"""The start and the end of a job's process: which job it is, and what to say if it fails."""

import os
import signal
import sys
import traceback
import warnings
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.core.progress import log, show_progress
from topickeep.jobs import publishing, runner
from topickeep.jobs.job import flat
from topickeep.jobs.status import reporting_to
from topickeep.jobs.watching import PACKAGE
from topickeep.jobs.workspace import Plan, Workspace
from topickeep.store import libraries

KILLED = "it was killed, perhaps for lack of memory or time."
STOPPED = "it was cancelled, or ran out of time."


def enter(folder: str, first_output: str, *other_outputs: str) -> int:
    """Do the job, and return its exit status."""
    workspace = Workspace(Path(folder))
    plan = Plan.load(workspace.plan_file)
    sys.path.append(os.getcwd())  # for the user's own plug-ins, after the libraries
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(STOPPED))
    if Path(first_output) == workspace.receipt:
        return _publish(workspace, plan)
    job = next((job for job in plan.jobs if first_output in flat(job.outputs)), None)
    if job is None:
        print(f"Error: the study no longer has a job that makes {first_output}.", file=sys.stderr)
        return 1
    show_progress(f"{job.title}: ")
    _log_python_warnings()
    note = workspace.note(job)
    try:
        note.write_text(KILLED)
        with reporting_to(workspace.status(job)):
            runner.run(job, workspace.load_call(job), Path(plan.store))
    except BaseException as error:
        cause = _explain(error)
        print(f"Error: {job.title}: {cause}", file=sys.stderr)
        note.write_text(cause)
        return 1
    note.unlink(missing_ok=True)
    return 0


def _publish(workspace: Workspace, plan: Plan) -> int:
    show_progress()
    try:
        with reporting_to(workspace.status(None)):
            publishing.publish(plan)
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    workspace.receipt.touch()
    return 0


def _log_python_warnings() -> None:
    """Those about our code or the user's then reach the run's display. A library's own stay in the job's log."""
    print_warning = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], filename: str, *rest: Any, **options: Any) -> None:
        is_librarys = libraries.is_installed(filename) and not Path(filename).is_relative_to(PACKAGE)
        if category is UserWarning and not is_librarys:
            log.warning(str(message))
        else:
            print_warning(message, category, filename, *rest, **options)

    warnings.showwarning = show


def _explain(error: BaseException) -> str:
    """One line. An error that we did not foresee also gets its traceback in the log."""
    places = list(reversed(getattr(error, "__notes__", [])))
    if isinstance(error, InputError | OSError | SystemExit):
        return ": ".join([*places, str(error)])
    traceback.print_exception(error)
    return ": ".join([*places, type(error).__name__, str(error)])
