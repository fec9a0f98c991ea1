"""Check and time every GPU path, in under 8 minutes. Nothing is downloaded."""

import argparse
import csv
import importlib
import multiprocessing
import tempfile
import time
import traceback
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path

from gpu import Check, failure
from topickeep.core.errors import InputError
from topickeep.devices import device

SECONDS = {"card": 30, "pretrained": 130, "metrics": 70, "networks": 240}  # A part also gets what earlier ones left.
HEADER = "part", "check", "result", "value", "unit"


def main(words: list[str]) -> int:
    """The exit status, which is 1 if any check failed."""
    arguments = _parse(words)
    deadline = time.monotonic()
    all_passed = True
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    with arguments.out.open("w", newline="", buffering=1) as file:  # A run that is killed keeps its rows.
        table = csv.writer(file)
        table.writerow(HEADER)
        _show(*HEADER)
        _show(*["---"] * len(HEADER))
        for part in arguments.parts or SECONDS:
            deadline += SECONDS[part]
            for name, passed, value, unit in run_apart(part, arguments, deadline):
                cells = part, name, "ok" if passed else "FAILED", value, unit
                table.writerow(cells)
                _show(*cells)
                all_passed &= passed
    return 0 if all_passed else 1


def _parse(words: list[str]) -> argparse.Namespace:
    command = argparse.ArgumentParser(prog="python scripts/benchmarks gpu", description=__doc__)
    command.add_argument("parts", nargs="*", metavar="PART", help=f"by default all of: {', '.join(SECONDS)}")
    command.add_argument("--preset", choices=["paper", "tiny"], default="paper", help="`tiny` also runs on a CPU")
    command.add_argument("--data", type=Path, help="for the networks; laid out as docs/benchmarks.md says")
    command.add_argument("--old-source", type=Path, help="the `src` folder of release 0.2.0, to time its networks too")
    command.add_argument("--out", type=Path, default=Path("gpu.csv"), help="the CSV file to write; by default gpu.csv")
    arguments = command.parse_args(words)
    for part in arguments.parts:
        if part not in SECONDS:
            command.error(f"'{part}' is none of {', '.join(SECONDS)}")
    if arguments.data and not arguments.data.is_dir():
        command.error(f"--data: {arguments.data} is not a folder")
    if arguments.old_source and not (arguments.old_source / "topickeep").is_dir():
        command.error(f"--old-source: {arguments.old_source} does not hold the package topickeep")
    if arguments.out.is_dir():
        command.error(f"--out: {arguments.out} is a folder, and not a file")
    return arguments


def _show(*cells: object) -> None:
    texts = [f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("| " + " | ".join(texts) + " |", flush=True)


def run_apart(part: str, arguments: argparse.Namespace, deadline: float) -> Iterator[Check]:
    """A part's checks, from a process of its own. A CUDA error spoils its whole process, and a card can hang."""
    context = multiprocessing.get_context("fork")  # This process never loads torch, so a fork of it can use CUDA.
    receiver, sender = context.Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as scratch:
        process = context.Process(target=_send_checks, args=(sender, scratch, part, arguments))
        process.start()
        sender.close()
        try:
            while receiver.poll(max(0, deadline - time.monotonic())):
                check = receiver.recv()
                if check is None:
                    return
                yield check
            yield Check("finished", False, "stopped at its time limit", "")
        except EOFError:
            process.join()
            yield Check("finished", False, f"its process ended with status {process.exitcode}", "")
        finally:
            process.kill()
            process.join()


def _send_checks(sender: Connection, scratch: str, part: str, arguments: argparse.Namespace) -> None:
    """None is sent after the last."""
    tempfile.tempdir = scratch  # The parent clears it, even if this process is killed.
    try:
        place = device()
        if place == "cpu" and arguments.preset != "tiny":
            raise InputError("there is no card to check. On a CPU, add `--preset tiny`.")
        module = importlib.import_module(f"gpu.{part}")
        options = {"old_source": arguments.old_source} if part == "networks" else {}
        checks = module.checks(place, arguments.preset, arguments.data, SECONDS[part], **options)
        for name, passed, value, unit in checks:
            sender.send(Check(name, bool(passed), value if isinstance(value, str | int) else float(value), unit))
    except Exception as error:
        if not isinstance(error, InputError):
            traceback.print_exc()
        sender.send(failure("finished", error))
    sender.send(None)
