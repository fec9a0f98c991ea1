"""Download one file, with its progress and a check of its SHA-256."""

from pathlib import Path

from topickeep.core.progress import Meter, measuring

MEGABYTE = 1e6
CHUNK_BYTES = 2**16


class _Bar:
    """What pooch wants of a progress bar. It sets `total`, which is 0 if the server does not say."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.total = 0

    def update(self, size: int) -> None:
        self.meter.advance(size / MEGABYTE, total=self.total / MEGABYTE)

    def reset(self) -> None:
        self.meter.advance(-self.meter.count.done)

    def close(self) -> None:
        """The meter is closed by its owner."""


def retrieve(url: str, sha256: str, path: Path) -> Path:
    """A file that is there already, with that checksum, is kept. Another checksum raises ValueError."""
    import pooch

    pooch.get_logger().setLevel("ERROR")
    with measuring(0, "MB") as meter:
        downloader = pooch.HTTPDownloader(progressbar=_Bar(meter), chunk_size=CHUNK_BYTES)
        pooch.retrieve(url, f"sha256:{sha256}", path.name, path.parent, downloader=downloader)
    return path
