import gzip
import hashlib
import io
import tarfile

import pytest

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.io.parquet import Shard
from topickeep.text.annotation import debian, packages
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


def test_without_debians_package_condas_is_fetched_once_and_only_its_folder_is_kept(tmp_path, monkeypatch, server):
    downloads = []

    async def download(package, work):
        downloads.append(package)
        with tarfile.open(work / "data.tar.bz2", "w:bz2") as archive:
            for name in "lib/corpora/wordnet/lexnames", "lib/corpora/wordnet_ic/other":
                archive.addfile(tarfile.TarInfo(name), io.BytesIO())
        return work / "data.tar.bz2"

    monkeypatch.setenv("TOPICKEEP_CACHE", str(tmp_path))
    monkeypatch.setattr(packages, "_download", download)
    monkeypatch.setattr(debian, "URL", f"{server}/moved-away.deb")
    assert packages.fetch("wordnet") == packages.fetch("wordnet")
    assert [path.name for path in tmp_path.glob("*/*")] == ["lexnames"]
    assert len(downloads) == 1


def test_wordnet_is_taken_from_debians_package(tmp_path, monkeypatch, server):
    manual = b".TS\n00\tadj.all\tall adjective clusters\n01\tnoun.person  \tnouns denoting people\n.TE\n"
    files = {"wordnet/data.noun": b"dog", "man/man5/lexnames.5WN.gz": gzip.compress(manual), "doc/other": b""}
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:xz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"./usr/share/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    package = b"!<arch>\n"
    for name, content in {b"control.tar.xz": b"odd", b"data.tar.xz": data.getvalue()}.items():
        package += b"%-48s%-10d`\n" % (name, len(content)) + content + b"\n" * (len(content) % 2)
    (tmp_path / "served/wordnet.deb").write_bytes(package)
    monkeypatch.setenv("TOPICKEEP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(debian, "URL", f"{server}/wordnet.deb")
    monkeypatch.setattr(packages, "_download", None)
    with pytest.raises(ValueError, match="SHA256"):
        debian.fetch_wordnet(tmp_path)
    monkeypatch.setattr(debian, "SHA256", hashlib.sha256(package).hexdigest())
    fetched = {path.name: path.read_text() for path in packages.fetch("wordnet").iterdir()}
    assert fetched == {"data.noun": "dog", "lexnames": "00\tadj.all\t3\n01\tnoun.person\t1\n"}
