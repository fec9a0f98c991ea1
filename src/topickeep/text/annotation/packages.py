"""The pinned language resources, fetched into the user's cache once."""

import asyncio
import contextlib
import hashlib
import os
import shutil
import tarfile
import tempfile
from pathlib import Path, PurePosixPath
from types import SimpleNamespace
from typing import NamedTuple

from topickeep.core.errors import InputError
from topickeep.core.progress import log, measuring
from topickeep.io.fetching import MEGABYTE
from topickeep.text.annotation import debian


class Package(NamedTuple):
    platform: str
    spec: str
    sha256: str
    folder: str  # the part that is kept
    files: int = 0  # how many it holds, where the archive is worth leaving early


PACKAGES = {
    "spacy_model": Package(
        "noarch",
        "spacy-model-en_core_web_sm ==3.8.0",
        "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
        "site-packages/en_core_web_sm/en_core_web_sm-3.8.0",
    ),
    "wordnet": Package(  # only data, so it serves any platform
        "linux-64",
        "nltk_data ==2022.05.27",
        "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e",
        "corpora/wordnet",
        18,
    ),
}


def user_cache() -> Path:
    import pooch

    return Path(os.getenv("TOPICKEEP_CACHE") or pooch.os_cache("topickeep")).absolute()


def cached(name: str) -> Path:
    return user_cache() / f"{name}-{PACKAGES[name].sha256[:12]}"


def fetch(name: str) -> Path:
    folder = cached(name)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as work:
            unpacked = _from_debian(name, Path(work)) or _from_conda_forge(name, Path(work))
            with contextlib.suppress(OSError):  # another run got there first
                unpacked.rename(folder)
    return folder


def _from_debian(name: str, work: Path) -> Path | None:
    """Its WordNet is far the smaller download, but a Debian package moves away once its release is archived."""
    if name != "wordnet":
        return None
    try:
        return debian.fetch_wordnet(work)
    except (OSError, ValueError) as error:
        log.warning(f"WordNet comes from conda-forge instead (496 MB), since Debian's could not be fetched: {error}")
        return None


def _from_conda_forge(name: str, work: Path) -> Path:
    package = PACKAGES[name]
    try:
        archive = asyncio.run(_download(package, work))
    except ModuleNotFoundError:
        raise
    except Exception as error:  # rattler's errors share no base class
        advice = f"To use a copy of your own, set resources.{name}."
        raise InputError(f"cannot fetch {package.spec} from conda-forge: {error}. {advice}") from error
    log.info(f"unpacking {archive.name}")
    return _unpack(archive, package, work / "files")


async def _download(package: Package, work: Path) -> Path:
    from rattler import Client, Gateway, package_streaming

    found = await Gateway().query(["conda-forge"], [package.platform], [package.spec], recursive=False)  # type: ignore[list-item]
    (record,) = (record for records in found for record in records if record.sha256 == bytes.fromhex(package.sha256))
    megabytes = (record.size or 0) / MEGABYTE
    log.info(f"downloading {record.file_name} ({megabytes:.0f} MB), once for this user")
    archive = work / record.file_name
    with archive.open("wb") as copy, measuring(megabytes, "MB") as meter:
        writer = SimpleNamespace(write=lambda chunk: meter.advance(copy.write(chunk) / MEGABYTE))
        await package_streaming.download_to_writer(Client(), str(record.url), writer)
    with archive.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != package.sha256:
            raise ValueError(f"its SHA-256 is not {package.sha256}")
    return archive


def _unpack(archive: Path, package: Package, target: Path) -> Path:
    if archive.suffix == ".conda":
        from rattler import package_streaming

        package_streaming.extract(archive, target)
        return target / package.folder
    target.mkdir()
    with tarfile.open(archive, "r|bz2") as members:  # dozens of corpora, so stream out the one folder
        for member in members:
            path = PurePosixPath(member.name)
            if path.parent.match(package.folder) and (file := members.extractfile(member)):
                with (target / path.name).open("wb") as copy:
                    shutil.copyfileobj(file, copy)
                if len(os.listdir(target)) == package.files:
                    break
    return target
