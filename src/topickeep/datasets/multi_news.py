"""Multi-News (Fabbri et al. 2019), raw or tokenized: line k of the sources pairs with line k of the targets."""

import glob
import re
from pathlib import Path
from typing import ClassVar

from topickeep.core.errors import InputError
from topickeep.core.notes import note
from topickeep.core.records import Cluster
from topickeep.datasets import Benchmark, Download, PlacedClusters, Split
from topickeep.datasets._lines import paired_lines
from topickeep.io.files import visible
from topickeep.text.markup import split_documents

OPENING_DASH = re.compile(r"^\s*[–—-]\s+")  # The dataset's references open with one.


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
        source = _only_match(path, f"{split}*.src*") if path.is_dir() else path
        if source is None:
            raise InputError(f"{path} holds no file named like {split}.src or {split}.src.cleaned.")
        if ".src" not in source.name:
            raise InputError(f"{source}: a Multi-News source file has '.src' in its name, as in {split}.src.cleaned.")
        target = _target_beside(source)
        return [source, target] if target else [source]

    def read(self, files: list[Path], split: Split) -> PlacedClusters:
        source_file = files[0]
        note("ids: line numbers from 0")
        note("documents: the lines of the .src file")
        note("references: the lines of the .tgt file" if len(files) > 1 else "references: none")
        for index, (source, target) in enumerate(paired_lines(*files)):
            reference = OPENING_DASH.sub("", target)
            cluster = Cluster(f"{split}-{index}", split_documents(source), [reference])
            yield f"{source_file}, line {index + 1}", cluster


def _target_beside(source: Path) -> Path | None:
    """The target file of test.src.cleaned is test.tgt.cleaned, or else the only file named like test.tgt*."""
    twin = source.with_name(source.name.replace(".src", ".tgt"))
    if twin.exists():
        return twin
    stem, _, _ = source.name.partition(".src")
    return _only_match(source.parent, f"{glob.escape(stem)}.tgt*")


def _only_match(folder: Path, pattern: str) -> Path | None:
    matches = [path for path in visible(folder) if path.match(pattern)]
    if len(matches) > 1:
        raise InputError(f"{folder} holds both {matches[0].name} and {matches[1].name}. Keep one release in a folder.")
    return matches[0] if matches else None
