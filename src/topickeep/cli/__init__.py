"""The `topickeep` command. Each subcommand loads its libraries only when it runs."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from topickeep.cli import agree, check, listing, score, store, study, summarize
from topickeep.core.errors import InputError
from topickeep.core.progress import show_progress
from topickeep.store import paid


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("topickeep", description="Do these summaries keep the topics of their sources?")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in study, check, summarize, score, agree, listing, store:
        module.register(commands)
    known, rest = parser.parse_known_args(arguments)
    options = vars(known)
    if "rest" in options:  # the options of Snakemake, or of a method
        options["rest"] = rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    show_progress()
    _use_writable_cache()
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]  # whatever the locale
    try:
        with paid.kept_until_done():  # A command is done only once its output is written.
            options.pop("command")(**options)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _use_writable_cache() -> None:
    """Snakemake, numba and matplotlib all keep files in the user's cache. Some clusters have no writable home."""
    cache = Path(os.getenv("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    nearest = next(folder for folder in [cache, *cache.parents] if os.path.exists(folder))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        os.environ["XDG_CACHE_HOME"] = os.path.abspath(".snakemake/cache")
        os.environ.setdefault("MPLCONFIGDIR", os.path.abspath(".snakemake/cache/matplotlib"))
