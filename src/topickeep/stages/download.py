"""Fetch one file of a public dataset and check its SHA-256."""

from pathlib import Path

import pooch

from topickeep.core.errors import InputError
from topickeep.core.progress import log


def run(out: Path, name: str, sha256: str, url: str) -> None:
    log.info(f"downloading {url}")
    pooch.get_logger().setLevel("ERROR")
    advice = "To use a copy of your own, give its path as the dataset's `test` or `train`."
    try:
        pooch.retrieve(url, f"sha256:{sha256}", name, out)
    except ValueError:
        raise InputError(f"{url} is not the expected file: its SHA-256 is not {sha256}. {advice}") from None
    except OSError as error:
        raise InputError(f"cannot download {url}: {error}. {advice}") from error
