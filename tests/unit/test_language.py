import io
import tarfile

import pytest

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.io.parquet import Shard
from topickeep.text.annotation import packages
from topickeep.text.annotation.annotator import Annotator
from topickeep.text.annotation.storage import annotated, write_annotations
from topickeep.text.annotation.wordnet import WordNet


def test_annotations_hold_tags_entities_and_parses_and_survive_their_file(language, tmp_path):
    clusters = [
        Cluster("a", ["Rain fell."]),
        Cluster("b", ["Police left Paris on Monday. It rained."], ["Dams broke."]),
    ]
    made = list(map(language.annotator.cluster, clusters))
    first = made[1].documents[0][0]
    assert (first.lemmas[1], first.tags[1]) == ("leave", "VBD")
    assert [(first.words[entity.start], entity.label) for entity in first.entities] == [
        ("Paris", "GPE"),
        ("Monday", "DATE"),
    ]
    assert language.annotator.texts(["Dams broke."], parse=True)[0][0].relations[:2] == ["nsubj", "ROOT"]
    write_annotations(path := tmp_path / "annotations.parquet", made)
    assert annotated(clusters[1:], path, Shard(2, 2))[0].annotation == made[1]


def test_wordnet_gives_the_papers_example(language):
    wordnet = WordNet(language.wordnet)
    assert {"occur", "pass", "fall out", "come about", "take place"} <= set(wordnet.synonyms("happen", "VB", 1))
    assert "destruction" in wordnet.derived_nouns("destroy")
    assert wordnet.synonyms("the", "DT") == ()


@pytest.mark.parametrize("kind", [Annotator, WordNet])
def test_a_wrong_folder_is_named(kind, tmp_path):
    with pytest.raises(InputError, match=f"{tmp_path}: is not"):
        kind(tmp_path)


def test_a_package_is_fetched_once_and_only_its_folder_is_kept(tmp_path, monkeypatch):
    downloads = []

    async def download(package, work):
        downloads.append(package)
        with tarfile.open(work / "data.tar.bz2", "w:bz2") as archive:
            for name in "lib/corpora/wordnet/lexnames", "lib/corpora/wordnet_ic/other":
                archive.addfile(tarfile.TarInfo(name), io.BytesIO())
        return work / "data.tar.bz2"

    monkeypatch.setenv("TOPICKEEP_CACHE", str(tmp_path))
    monkeypatch.setattr(packages, "_download", download)
    assert packages.fetch("wordnet") == packages.fetch("wordnet")
    assert [path.name for path in tmp_path.glob("*/*")] == ["lexnames"]
    assert len(downloads) == 1
