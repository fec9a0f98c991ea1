"""Every file under a folder, including those inside NIST's nested archives."""

import gzip
import io
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from topickeep.core.errors import InputError
from topickeep.io.files import is_clutter, visible
from topickeep.io.files.decoding import OPENING, check_bytes_not_html
from topickeep.io.files.limits import Allowance

PlacedFiles = Iterator[tuple[str, bytes]]

DEEPEST = 3  # archives within archives


def unpacked_files(folder: Path) -> PlacedFiles:
    """Each file's place and content. The place of a file in an archive reads as if the archive were a folder."""
    for path in visible(folder):
        if path.is_dir():
            yield from unpacked_files(path)
        else:
            with path.open("rb") as file:
                allowance = Allowance(path, path.stat().st_size)
                yield from _unpack(str(path), file, allowance, depth=0)


def _unpack(place: str, file: IO[bytes], allowance: Allowance, depth: int) -> PlacedFiles:
    """The files in an archive, or the file itself if it is no archive."""
    if depth > DEEPEST:
        raise InputError(f"{place}: archives are nested more than {DEEPEST} deep.")
    try:
        if place.endswith((".tgz", ".tar.gz", ".tar")):
            yield from _unpack_tar(place, file, allowance, depth)
        elif place.endswith(".gz"):
            # One byte more than is allowed is enough to tell that the file is too large.
            content = gzip.GzipFile(fileobj=file).read(allowance.left + 1)
            allowance.spend(len(content))
            yield place.removesuffix(".gz"), content
        else:
            yield place, file.read()
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        file.seek(0)
        check_bytes_not_html(file.read(OPENING), place)
        cause = str(error).splitlines()[0]
        raise InputError(f"{place}: the archive is damaged or cut short: {cause}") from error


def _unpack_tar(place: str, file: IO[bytes], allowance: Allowance, depth: int) -> PlacedFiles:
    with tarfile.open(fileobj=file, mode="r:*") as archive:
        for member in archive:
            # The header counts too, so that an endless run of empty members is refused.
            allowance.spend(tarfile.BLOCKSIZE + max(member.size, 0))
            if member.isfile() and not is_clutter(PurePosixPath(member.name).name):
                content = archive.extractfile(member).read()  # type: ignore[union-attr]
                yield from _unpack(f"{place}/{member.name}", io.BytesIO(content), allowance, depth + 1)
