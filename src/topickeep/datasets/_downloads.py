"""Fetch a public dataset's files, and check their SHA-256."""

import os
from pathlib import Path
from urllib.parse import parse_qsl

from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.datasets import HUB_SCHEME, Download
from topickeep.io.fetching import retrieve
from topickeep.text.annotation.packages import user_cache

LONGEST_REASON = 400  # characters
BATCH_ROWS = 1000


def download(url: str, sha256: str, path: Path) -> Path:
    """A file that is there already, with that checksum, is left as it is."""
    if url.startswith(HUB_SCHEME):
        return path if path.exists() else _from_hub(dict(parse_qsl(url.removeprefix(HUB_SCHEME))), path)
    if not path.exists():
        log.info(f"downloading {url}")
    advice = "To use a copy of your own, give its path as the dataset's `test` or `train`."
    try:
        return retrieve(url, sha256, path)
    except ValueError:
        raise InputError(f"{url} is not the expected file: its SHA-256 is not {sha256}. {advice}") from None
    except OSError as error:
        raise InputError(f"cannot download {url}: {error}. {advice}") from error


def _from_hub(arguments: dict[str, str], path: Path) -> Path:
    """One split as an Arrow stream. The file appears only once it is whole."""
    import datasets
    import pyarrow as pa

    log.info(f"downloading the split '{arguments['split']}' of {arguments['path']}")
    try:
        table = datasets.load_dataset(**arguments).with_format("arrow")[:]
    except Exception as error:  # the library raises its own, its HTTP client's and the system's
        reason = " ".join(str(error).split())[:LONGEST_REASON]
        raise InputError(
            f"cannot load the split '{arguments['split']}' of {arguments['path']} from the Hugging Face Hub: {reason} "
            "The options `config` and `test_split` choose a part, and a `save_to_disk` folder can stand for the name."
        ) from error
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{os.getpid()}-{path.name}")
    with pa.ipc.new_stream(str(unfinished), table.schema) as stream:
        stream.write_table(table, max_chunksize=BATCH_ROWS)
    return unfinished.replace(path)


def cached_download(url: str, file: Download) -> Path:
    return download(url, file.sha256, user_cache() / "downloads" / file.sha256[:12] / file.name)
