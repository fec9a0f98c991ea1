import gzip
import json

import pandas as pd
import pytest

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.datasets import cleaned, load
from topickeep.datasets._downloads import download
from topickeep.datasets.corpus import Corpus
from topickeep.datasets.demo import Demo
from topickeep.datasets.multi_news import MultiNews
from topickeep.datasets.multi_xscience import MultiXScience

ROWS = [
    {"id": "007", "documents": ['The "café", it fell.', "Rain;\nmore rain."], "references": ["It fell."]},
    {"id": "NA", "documents": ["Votes were counted."], "references": []},
]
EXPECTED = [Cluster(**row) for row in ROWS]


def read(dataset, path):
    return [cleaned(cluster) for _, cluster in dataset.read(dataset.files(path, "test"), "test")]


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def as_csv(cell=json.dumps, **options):
    return (
        pd.DataFrame(ROWS)
        .map(lambda value: cell(value) if isinstance(value, list) else value)
        .to_csv(index=False, **options)
    )


JSONL = "".join(json.dumps(row | {"other": 1}, ensure_ascii=False) + "\n" for row in ROWS)
FORMS = {
    "a.jsonl": JSONL,
    "a.jsonl.gz": gzip.compress(JSONL.encode()),
    "lines.json": JSONL,
    "array.json": json.dumps(ROWS, indent=1),
    "a.parquet": pd.DataFrame(ROWS).to_parquet(),
    "a.csv": as_csv(),
    "pandas.csv": as_csv(repr),
    "separated.csv": as_csv(" ||||| ".join),
    "a.tsv.gz": gzip.compress(as_csv(sep="\t").encode()),
    "bom.jsonl": JSONL.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "utf16.jsonl": JSONL.encode("utf-16"),
    "EXCEL.CSV": ("My corpus;;\r\n;;\r\n" + as_csv(repr, sep=";").replace("id;documents", "ID;Documents")).encode(
        "cp1252"
    ),
    "titled.csv": "Corpus, text\n" + as_csv(),
    "hub.jsonl": JSONL.replace('"documents"', '"document"').replace('"references"', '"summary"'),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_corpus_reads_alike(tmp_path, name):
    assert read(Corpus(), put(tmp_path / name, FORMS[name])) == EXPECTED


def test_a_folder_of_tables_is_read_in_natural_order(tmp_path):
    for number, row in zip([2, 10], ROWS, strict=True):
        pd.DataFrame([row]).to_parquet(tmp_path / f"part-{number}.parquet")
    assert read(Corpus(), tmp_path) == EXPECTED


def test_a_folder_of_clusters_keeps_references_out_of_the_sources(tmp_path):
    files = {"007/1.txt": ROWS[0]["documents"][0], "007/2.txt": ROWS[0]["documents"][1], "007/summary.txt": "It fell."}
    for name, text in (files | {"NA/a.txt": "Votes were counted.", "NA/.DS_Store": "\0", ".git/x": "y"}).items():
        put(tmp_path / name, text)
    assert read(Corpus(), tmp_path) == EXPECTED


def test_parallel_folders_are_a_cluster_for_each_name_and_a_mixed_folder_is_refused(tmp_path):
    for name in "documents/a.txt", "documents/b.txt", "references/a.txt":
        put(tmp_path / name, name)
    assert read(Corpus(), tmp_path) == [
        Cluster("a", ["documents/a.txt"], ["references/a.txt"]),
        Cluster("b", ["documents/b.txt"]),
    ]
    put(tmp_path / "old/x.txt", "x")
    put(tmp_path / "part.jsonl", JSONL)
    with pytest.raises(InputError, match=r"both tables \(part.jsonl\) and folders \(old\)"):
        read(Corpus(), tmp_path)


def test_optional_fields_and_numeric_ids(tmp_path):
    row = {
        "id": 7.0,
        "documents": "One.",
        "title": "T",
        "category": 2,
        "aspects": "who?",
        "earlier_documents": ["Old."],
    }
    assert read(Corpus(), put(tmp_path / "a.json", json.dumps(row))) == [
        Cluster("7", ["One."], [], "T", "2", ["who?"], ["Old."])
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", JSONL + '{"id": oops}\n', r"a.jsonl, line 3: invalid JSON"),
        ("a.jsonl", JSONL + JSONL, r"line 3: the id '007' is already used at .*line 1"),
        ("a.jsonl", '{"id": 1, "body": "x"}', r"line 1: has no 'documents' field, only 'id', 'body'"),
        ("a.jsonl", '{"id": 1, "documents": [1]}', r"line 1: 'documents' must be a text or a list of texts"),
        ("a.jsonl", JSONL + '{"documents": "x"}', r"line 3: needs an 'id'"),
        ("a.jsonl", "<html>Try later</html>", r"is an HTML page"),
        ("a.jsonl", JSONL.encode() + b'{"id": 3, "documents": "\xe2\x80"}', r"line 3: has bytes that are not UTF-8"),
        ("a.csv", "id,document,document\n1,A,B\n", r"line 1: the header has the column 'document' twice"),
        ("a.jsonl", "", r"no cluster with any text"),
        ("a.jsonl.gz", gzip.compress(JSONL.encode())[:-20], r"a.jsonl.gz: cannot be read"),
        ("a.parquet", FORMS["a.parquet"][:-20], r"not a whole Parquet file"),
        ("a.csv", "id,documents\n1,Rain, then sun\n", r"a.csv, line 2: has 3 cells"),
        ("a.csv", 'id,documents\n1,ok\n2,"Rain\n3,x\n', r"a.csv, line 3: a quoted cell is not closed"),
    ],
)
def test_a_bad_corpus_names_the_place_and_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        load(Corpus(), [put(tmp_path / name, content)], "test")


@pytest.mark.parametrize(
    "line", ["A. ||||| B.", "A. ||||| B. |||||", "A. story_separator_special_tag B. story_separator_special_tag "]
)
def test_multi_news_keeps_the_last_document(tmp_path, line):
    put(tmp_path / "test.src.cleaned", line + "\n")
    put(tmp_path / "test.tgt", "– Both.\n")
    assert read(MultiNews(), tmp_path) == [Cluster("test-0", ["A.", "B."], ["Both."])]


def test_only_a_line_feed_ends_a_multi_news_record(tmp_path):
    source = put(tmp_path / "test.src", "a\rb ||||| c\u2028d\ne\n")
    assert [cluster.documents for cluster in read(MultiNews(), source)] == [["a\nb", "c\nd"], ["e"]]
    put(tmp_path / "test.tgt", "x\ny\nz\n")
    with pytest.raises(InputError, match=r"has 2 lines but .*test.tgt has 3"):
        read(MultiNews(), source)


def test_an_empty_cluster_is_reported_and_ids_stay_aligned(tmp_path, caplog):
    files = [put(tmp_path / "test.src", "A.\n\nC.\n"), put(tmp_path / "test.tgt", "a\nb\nc\n")]
    assert load(MultiNews(), files, "test")[0] == [Cluster("test-0", ["A."], ["a"]), Cluster("test-2", ["C."], ["c"])]
    assert "'test-1'" in caplog.text


@pytest.mark.parametrize(
    "cited",
    [
        {"@cite_1": {"abstract": ""}, "@cite_2": {"abstract": "We parse trees."}},
        {"cite_N": ["@cite_1", "@cite_2"], "mid": ["", ""], "abstract": ["", "We parse trees."]},
    ],
)
def test_multi_xscience_in_both_layouts(tmp_path, cited):
    record = {"aid": "1", "abstract": "Ours.", "related_work": "@cite_2 parses.", "ref_abstract": cited}
    put(tmp_path / "test.json.gz", gzip.compress(json.dumps([record, record]).encode()))
    assert read(MultiXScience(), tmp_path) == [Cluster(f"test-{n}", ["We parse trees."], ["parses."]) for n in (0, 1)]
    assert read(MultiXScience(own_abstract=True), tmp_path)[0].documents == ["Ours.", "We parse trees."]


def test_the_demos_references_come_from_articles_that_are_held_out():
    clusters = [cleaned(cluster) for _, cluster in Demo().read([], "test")]
    sources = "\n".join(text for cluster in clusters for text in cluster.documents)
    references = [cluster.references[0] for cluster in clusters if cluster.references]
    assert 40 <= len(clusters) <= 60
    assert len(references) >= 20
    assert all(len(cluster.documents) >= 2 for cluster in clusters)
    assert not any(text.replace("\n", " ") in sources for text in references)


def test_a_wrong_or_missing_download_leaves_nothing(tmp_path, server):
    put(tmp_path / "served/test.tgt", "<html>Try later</html>")
    for name, message in ("test.tgt", "its SHA-256 is not"), ("absent", "cannot download .*404"):
        with pytest.raises(InputError, match=message):
            download(f"{server}/{name}", "0" * 64, tmp_path / "out" / name)
    assert not list((tmp_path / "out").iterdir())
