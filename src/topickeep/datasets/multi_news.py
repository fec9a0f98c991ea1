"""Multi-News (Fabbri et al. 2019), raw or tokenized: line k of the sources pairs with line k of the targets."""

import glob
import re
from itertools import zip_longest
from pathlib import Path
from typing import ClassVar

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.datasets import Benchmark, Download, PlacedClusters, Split
from topickeep.io.files import visible
from topickeep.io.files.decoding import read_lines
from topickeep.text.markup import split_documents

OPENING_DASH = re.compile(r"^\s*[–—-]\s+")


class MultiNews(Benchmark):
    home: ClassVar = "https://huggingface.co/datasets/alexfabbri/multi_news/resolve/main/data"
    official: ClassVar = {
        "test": [
            Download("test.src.cleaned", 68999509, "138d3ac2dc899cbcd2e3745aaa94d1c1db55fb7058d9df4ba3ef2dac05a3a186"),
            Download("test.tgt", 7309099, "fa97cf91a62ae82a0af6da88f2ddf8e06eb4e3b90f7971d8e0c516436518fae3"),
        ],
        "train": [
            Download(
                "train.src.cleaned", 547512283, "627781c8ce55d528fcdacd495db45583a915e2d24b7983b0a5a6693ede933bb1"
            ),
            Download("train.tgt", 58793912, "e9e82b8f413b0f1ed4eb7c883f93bb744f829c218c1608b6ba7615d687d07121"),
        ],
    }

    def files(self, path: Path, split: Split) -> list[Path]:
        """The source file, and its target file where there is one."""
        source = _only(path, f"{split}*.src*") if path.is_dir() else path
        if source is None:
            raise InputError(f"{path} holds no file named like {split}.src or {split}.src.cleaned.")
        stem, found, _ = source.name.partition(".src")
        if not found:
            raise InputError(f"{source}: a Multi-News source file has '.src' in its name, as in {split}.src.cleaned.")
        twin = source.with_name(source.name.replace(".src", ".tgt"))
        target = twin if twin.exists() else _only(source.parent, f"{glob.escape(stem)}.tgt*")
        return [source, target] if target else [source]

    def read(self, files: list[Path], split: Split) -> PlacedClusters:
        pairs = zip_longest(read_lines(files[0]), read_lines(files[1]) if files[1:] else [])
        for index, (source, target) in enumerate(pairs):
            if source is None or (target is None and files[1:]):
                rest = [source or target, *(one or other for one, other in pairs)]
                if any(line and line.strip() for line in rest):
                    sizes = [index + len(rest), index][:: -1 if source is None else 1]
                    raise InputError(
                        f"{files[0]} has {sizes[0]:,} lines but {files[1]} has {sizes[1]:,}: "
                        f"line {index + 1:,} has no partner."
                    )
            else:
                cluster = Cluster(f"{split}-{index}", split_documents(source), [OPENING_DASH.sub("", target or "")])
                yield f"{files[0]}, line {index + 1}", cluster


def _only(folder: Path, pattern: str) -> Path | None:
    found = [path for path in visible(folder) if path.match(pattern)]
    if len(found) > 1:
        raise InputError(f"{folder} holds both {found[0].name} and {found[1].name}. Keep one release in a folder.")
    return found[0] if found else None
