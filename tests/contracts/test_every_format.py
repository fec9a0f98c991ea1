"""What every dataset format must do. A new file in datasets/ needs only a writer here."""

import json

import pytest
from studies import stories, write_jsonl
from tac_files import write_tac

from topickeep.config.plugins import load_dataset
from topickeep.core import plugins
from topickeep.core.errors import InputError
from topickeep.datasets import Dataset, load
from topickeep.store import params

CLUSTERS = stories(4)


def write_multi_news(folder):
    (folder / "test.src").write_text("".join(f"{' ||||| '.join(cluster.documents)}\n" for cluster in CLUSTERS))
    (folder / "test.tgt").write_text("".join(f"{cluster.references[0]}\n" for cluster in CLUSTERS))
    return folder


def write_multi_xscience(folder):
    records = [
        {"related_work": cluster.references[0], "ref_abstract": [{"abstract": text} for text in cluster.documents]}
        for cluster in CLUSTERS
    ]
    (folder / "test.json").write_text(json.dumps(records))
    return folder


WRITERS = {
    "corpus": lambda folder: write_jsonl(folder / "test.jsonl", CLUSTERS),
    "demo": lambda folder: None,  # it has its own texts
    "huggingface": lambda folder: write_jsonl(folder / "test.jsonl", CLUSTERS),  # a copy stands in for the download
    "multi_news": write_multi_news,
    "multi_xscience": write_multi_xscience,
    "tac": lambda folder: write_tac(folder / "tac", CLUSTERS),
}
NEEDED_OPTIONS = {"huggingface": {"name": "owner/stories"}}


def written(name, folder):
    return load_dataset({"format": name, "test": WRITERS[name](folder), **NEEDED_OPTIONS.get(name, {})})


@pytest.fixture(params=plugins.names(Dataset))
def dataset(request, tmp_path):
    return written(request.param, tmp_path)


def files(dataset):
    return dataset.files(dataset.test, "test") if dataset.test else []


def read(dataset, **changes):
    return load(dataset.model_copy(update=changes).reader("test"), files(dataset), "test")[0]


def test_it_gives_distinct_ids_and_texts_each_with_a_place(dataset):
    places, clusters = zip(*dataset.read(files(dataset), "test"), strict=True)
    assert all(places)
    assert len({cluster.id for cluster in clusters}) == len(clusters) >= len(CLUSTERS)
    assert all(isinstance(text, str) for cluster in clusters for text in cluster.documents + cluster.references)
    if dataset.test:
        assert [cluster.documents[0] for cluster in read(dataset)] == [cluster.documents[0] for cluster in CLUSTERS]


def test_a_limit_keeps_the_first_clusters_as_they_are(dataset):
    assert read(dataset, limit=2) == read(dataset)[:2]


def test_settings_that_do_not_change_the_reading_stay_out_of_its_key(dataset):
    other = dataset.model_copy(update={"words": 7, "topics": 3, "shards": 2})
    assert params.encode(other.reader("test")) == params.encode(dataset.reader("test"))
    assert params.decode(params.encode(dataset.reader("test"))) == dataset.reader("test")


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "demo"])
@pytest.mark.parametrize("content", [b"", b"<!DOCTYPE html><html>Not found</html>"])
def test_a_failed_download_is_an_error_that_names_its_place(name, content, tmp_path):
    dataset = written(name, tmp_path)
    for path in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
        path.write_bytes(content)
    with pytest.raises(InputError, match=str(tmp_path)):
        read(dataset)
