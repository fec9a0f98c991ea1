"""Fetch a public dataset's files, and check their SHA-256."""

from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.datasets import Download
from topickeep.text.annotation.packages import user_cache


def download(url: str, sha256: str, path: Path) -> Path:
    """A file that is there already, with that checksum, is left as it is."""
    import pooch

    if not path.exists():
        log.info(f"downloading {url}")
    pooch.get_logger().setLevel("ERROR")
    advice = "To use a copy of your own, give its path as the dataset's `test` or `train`."
    try:
        pooch.retrieve(url, f"sha256:{sha256}", path.name, path.parent)
    except ValueError:
        raise InputError(f"{url} is not the expected file: its SHA-256 is not {sha256}. {advice}") from None
    except OSError as error:
        raise InputError(f"cannot download {url}: {error}. {advice}") from error
    return path


def cached_download(url: str, file: Download) -> Path:
    return download(url, file.sha256, user_cache() / "downloads" / file.sha256[:12] / file.name)
