"""WordNet 3.0 from Debian's package, laid out as NLTK reads it.

Debian's copy differs from NLTK's in two hyponym links and one gloss. We read neither kind.
"""

import gzip
import io
import re
import tarfile
from pathlib import Path

from topickeep.core.progress import log
from topickeep.io.fetching import retrieve

URL = "https://deb.debian.org/debian/pool/main/w/wordnet/wordnet-base_3.0-37_all.deb"
SHA256 = "61060d960f9ada8fa120872312eccd3ecebfbab8c4579e4f5a74e1cf67620752"
DATABASE = "./usr/share/wordnet/"
LICENSE = "./usr/share/doc/wordnet-base/copyright"
LEXNAMES_MANUAL = "./usr/share/man/man5/lexnames.5WN.gz"  # The package has that table only as a manual page.
CATEGORIES = {"noun": 1, "verb": 2, "adj": 3, "adv": 4}
AR_MAGIC_BYTES, AR_HEADER_BYTES, AR_SIZE_FIELD = 8, 60, slice(48, 58)


def fetch_wordnet(work: Path) -> Path:
    log.info("downloading WordNet from Debian (6 MB), once for this user")
    package = retrieve(URL, SHA256, work / "wordnet.deb")
    folder = work / "wordnet"
    folder.mkdir()
    with tarfile.open(fileobj=io.BytesIO(_data_archive(package))) as members:
        for member in members:
            if not (member.isfile() and (file := members.extractfile(member))):
                continue
            if member.name.startswith(DATABASE) or member.name == LICENSE:
                (folder / Path(member.name).name).write_bytes(file.read())
            elif member.name == LEXNAMES_MANUAL:
                (folder / "lexnames").write_text(_lexnames(gzip.decompress(file.read()).decode()))
    return folder


def _data_archive(package: Path) -> bytes:
    """A .deb is an `ar` archive, one of whose members is a tar of the files to install."""
    with package.open("rb") as file:
        file.seek(AR_MAGIC_BYTES)
        while True:
            header = file.read(AR_HEADER_BYTES)
            size = int(header[AR_SIZE_FIELD])
            content = file.read(size)
            if header.startswith(b"data.tar"):
                return content
            file.read(size % 2)  # Members start at even places.


def _lexnames(manual: str) -> str:
    rows = re.findall(r"^(\d\d)\t(\w+)\.(\w+)", manual, re.MULTILINE)
    return "".join(f"{number}\t{category}.{name}\t{CATEGORIES[category]}\n" for number, category, name in rows)
