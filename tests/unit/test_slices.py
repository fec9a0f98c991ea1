import json

import pytest

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.datasets import load
from topickeep.datasets.corpus import Corpus
from topickeep.io.slices import BY_DOCUMENTS, read_slices, write_slices


def sliced(tmp_path, records, *names):
    path = tmp_path / "test.jsonl"
    path.write_text("".join(json.dumps({"documents": ["The dam broke."]} | record) + "\n" for record in records))
    clusters, _, _ = load(Corpus(slices=list(names)).reader("test"), [path], "test")
    write_slices(tmp_path / "slices.parquet", clusters, names)
    return read_slices(tmp_path / "slices.parquet")


def test_texts_nested_fields_blanks_and_document_counts_are_groups(tmp_path):
    records = [{"Split": "b ", "meta": {"year": 2011}}, {"Split": None, "meta": {"year": 999}, "documents": ["A."] * 7}]
    assert sliced(tmp_path, records, "split", "meta.year") == {
        BY_DOCUMENTS: {"0": "1", "1": "5 to 9"},
        "split": {"0": "b", "1": "(blank)"},
        "meta.year": {"1": "999", "0": "2011"},
    }


def test_labels_that_look_like_numbers_stay_apart(tmp_path):
    labels = ["007", "7", "1.10", "1.1", "NaN"]
    groups = sliced(tmp_path, [{"code": label} for label in labels], "code")["code"]
    assert [groups[str(row)] for row in range(5)] == [*labels[:4], "(blank)"]


def test_many_numbers_are_cut_into_quarters(tmp_path):
    groups = sliced(tmp_path, [{"size": number} for number in range(20, 0, -1)], "size")["size"]
    assert list(dict.fromkeys(groups.values())) == ["1 to 5", "6 to 10", "11 to 15", "16 to 20"]
    assert groups["0"] == "16 to 20"


@pytest.mark.parametrize(
    ("name", "message"),
    [("splt", "has no column 'splt', which `slices` names"), ("key", "has 101 values"), ("empty", "no cluster has a")],
)
def test_a_column_that_cannot_slice_is_refused(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        sliced(tmp_path, [{"key": f"k{number}", "empty": ""} for number in range(101)], name)


def test_slices_are_no_part_of_the_work_on_a_cluster():
    assert Cluster("a", ["x"], slices={"split": "b"}).content() == Cluster("a", ["x"]).content()
