"""Corpora as researchers keep them. Where a file's text does not matter, it is the file's own path."""

import json

import pandas as pd
import pytest

from topickeep.api.inputs import corpus_path, load_split
from topickeep.api.scratch import scratch_folder
from topickeep.core.errors import InputError
from topickeep.core.notes import taking_notes
from topickeep.datasets import cleaned
from topickeep.datasets.corpus import Corpus
from topickeep.datasets.huggingface import HuggingFace

MILL = "A fire destroyed the old paper mill. Police suspect faulty wiring."
FERRY = "The ferry ran aground in fog. Nobody was hurt."
FIRE = "Fire destroyed the mill."
WIRING = "Police suspect faulty wiring."
AGROUND = "A ferry ran aground."
COLUMNS = {"id": ["mill", "ferry"], "document": [MILL, FERRY], "summary": [FIRE, AGROUND]}
BOTH = {"mill": ([MILL], [FIRE]), "ferry": ([FERRY], [AGROUND])}
RECORDS = {"mill": {"text": MILL, "summary": FIRE}, "ferry": {"text": FERRY, "summary": AGROUND}}


def by_id(clusters):
    return {cluster.id: (cluster.documents, cluster.references) for cluster in clusters}


def read(path, split="test", **options):
    corpus = Corpus(**options)
    return by_id(cleaned(cluster) for _, cluster in corpus.read(corpus.files(path, split), split))


def read_object(corpus, **options):
    with scratch_folder() as scratch:
        return read(corpus_path(corpus, options, scratch), **options)


def write(folder, names="", texts=None):
    for name, text in ({name: name for name in names.split()} | (texts or {})).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def story(text):
    return f"<DOC>\n<DOCNO> W1.0001 </DOCNO>\n<HEADLINE> News </HEADLINE>\n<TEXT>\n<P>\n{text}\n</P>\n</TEXT>\n</DOC>\n"


@pytest.mark.parametrize(
    ("record", "documents", "references"),
    [
        ({"source": MILL, "target": FIRE}, [MILL], [FIRE]),
        ({"source": "the old mill burned", "target": "a mill burned"}, ["the old mill burned"], ["a mill burned"]),
        ({"sourceText": MILL, "Reference-Summary": FIRE}, [MILL], [FIRE]),
        ({"article_text": MILL, "abstract_text": FIRE, "labels": None}, [MILL], [FIRE]),
        ({"source": "The Daily Post", "content": MILL, "label": "very bad"}, [MILL], []),
        ({"text": MILL, "summary": WIRING, "reference": FIRE}, [MILL], [FIRE]),
        ({"document": MILL, "document2": FERRY, "summary1": FIRE, "summary2": WIRING}, [MILL, FERRY], [FIRE, WIRING]),
        ({"rev1": MILL, "rev2": FERRY, "summ1": FIRE}, [MILL, FERRY], [FIRE]),
        ({"text": MILL, "summary_a": FIRE, "summary_b": WIRING, "summary_1": 3.5}, [MILL], [FIRE, WIRING]),
        ({"text": f"{MILL} </s> {FERRY}"}, [MILL, FERRY], []),
        ({"text": f"{MILL} <doc-sep> {FERRY}"}, [MILL, FERRY], []),
        ({"text": MILL, "summary": [FIRE, WIRING]}, [MILL], [f"{FIRE}\n{WIRING}"]),
        ({"text": MILL, "references": [FIRE, WIRING]}, [MILL], [FIRE, WIRING]),
        ({"text": MILL, "summary": [FIRE, "The mill caught fire."]}, [MILL], [FIRE, "The mill caught fire."]),
        ({"text": MILL, "summary": [[FIRE, WIRING], [AGROUND]]}, [MILL], [f"{FIRE}\n{WIRING}", AGROUND]),
        ({"documents": [{"name": "a", "text": [FIRE, WIRING]}, {"text": FERRY}]}, [f"{FIRE}\n{WIRING}", FERRY], []),
    ],
)
def test_usual_names_and_shapes_need_no_option(record, documents, references):
    assert read_object([record]) == {"0": (documents, references)}


def test_columns_name_nested_fields_and_several_references():
    record = {"meta": {"Key": 7}, "news": [{"story": MILL}, {"story": FERRY}], "a": FIRE, "more": {"x": WIRING}}
    columns = {"id": "meta.key", "documents": "news.story", "references": ["a", "more.*"]}
    with taking_notes() as notes:
        assert read_object([record], columns=columns) == {"7": ([MILL, FERRY], [FIRE, WIRING])}
    assert notes == [
        "ids: the column 'meta.key'",
        "documents: the column 'news.story'",
        "references: the columns 'a', 'more.*'",
    ]
    assert read_object([record], columns={"documents": "news.1.story"}) == {"0": ([FERRY], [])}
    with pytest.raises(InputError, match=r"has no column 'b'.*'meta', 'news', 'a', 'more'"):
        read_object([record], columns=columns | {"references": "b"})


def test_the_user_says_what_a_list_holds():
    records = [{"text": MILL, "summary": [FIRE, WIRING]}]
    assert read_object(records, sentence_lists=[]) == {"0": ([MILL], [FIRE, WIRING])}
    records = [{"documents": [FIRE, WIRING]}]
    assert read_object(records, sentence_lists="documents") == {"0": ([f"{FIRE}\n{WIRING}"], [])}


@pytest.mark.parametrize(("second_id", "ids"), [("b", ["a", "b"]), ("a", ["0", "1"])])
def test_another_id_column_counts_only_if_it_is_unique(second_id, ids):
    assert list(read_object([{"doc_id": "a", "text": MILL}, {"doc_id": second_id, "text": FERRY}])) == ids


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        ([{"article": MILL, "text": FERRY}], "documents could be in any of 'article', 'text'.*--columns"),
        ([{"text": MILL, "summary": FIRE, "target": WIRING}], "references could be in any of 'summary', 'target'"),
        ([{"source": "The Daily Post", "words": MILL}], "has no 'documents' field, only 'source', 'words'"),
        ({"documents": [MILL, FERRY]}, "could be one cluster's, or one for each"),
        ({"report": MILL, "ferry": FERRY}, "could be ids or columns"),
        ({"id": ["a"], "document": [MILL, FERRY]}, "not all lists of one length"),
        ({"train": [MILL], "validation": [FERRY]}, "no split 'test', only 'train', 'validation'"),
    ],
)
def test_what_could_be_read_in_two_ways_stops(corpus, message):
    with pytest.raises(InputError, match=message):
        read_object(corpus)


@pytest.mark.parametrize(
    ("corpus", "expected"),
    [
        (COLUMNS, BOTH),
        (pd.DataFrame(COLUMNS).to_dict(), BOTH),
        (dict(pd.DataFrame(COLUMNS).items()), BOTH),
        (RECORDS, BOTH),
        ({"train": [WIRING], "test": COLUMNS}, BOTH),
        ({"doc1": MILL, "doc2": [MILL, FERRY]}, {"doc1": ([MILL], []), "doc2": ([MILL, FERRY], [])}),
        ({"story": RECORDS["mill"]}, {"story": BOTH["mill"]}),
        ({"test": MILL}, {"test": ([MILL], [])}),
        ({"source": [MILL], "target": [FIRE]}, {"0": BOTH["mill"]}),
        ({"documents": [MILL, FERRY], "summary": FIRE}, {"0": ([MILL, FERRY], [FIRE])}),
    ],
)
def test_dicts(corpus, expected):
    assert read_object(corpus) == expected


@pytest.mark.parametrize("whole", [RECORDS, {"version": 1, "data": pd.DataFrame(COLUMNS).to_dict("records")}])
def test_a_json_file_that_is_one_object(tmp_path, whole):
    assert read(write(tmp_path, texts={"a.json": json.dumps(whole)}) / "a.json") == BOTH


def test_hugging_face_objects_folders_and_names(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("TOPICKEEP_CACHE", str(tmp_path / "cache"))
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "hub_cache")
    test = datasets.Dataset.from_dict(COLUMNS)
    splits = datasets.DatasetDict(test=test, train=test.select([1]))
    for corpus in test, splits, test[:2], test.with_format("pandas"), test.to_iterable_dataset():
        assert read_object(corpus) == BOTH

    splits.save_to_disk(tmp_path / "splits")
    test.save_to_disk(tmp_path / "shards", num_shards=2)
    assert read(tmp_path / "splits") == read(tmp_path / "shards") == BOTH
    assert read(tmp_path / "splits", "train") == {"ferry": BOTH["ferry"]}

    (tmp_path / "hub/data").mkdir(parents=True)
    for name, split in splits.items():
        split.to_parquet(tmp_path / f"hub/data/{name}-00000-of-00001.parquet")
    assert read(tmp_path / "hub") == by_id(load_split(HuggingFace(name=str(tmp_path / "hub")), "test")[0]) == BOTH
    with pytest.raises(InputError, match=r"cannot load the split 'dev'.*`test_split`"):
        load_split(HuggingFace(name=str(tmp_path / "hub"), test_split="dev"), "test")


@pytest.mark.parametrize("documents", ["", "docs/", "duc2006_docs/", "DUC2006/"])
def test_duc_folders_with_and_without_models(tmp_path, documents):
    write(tmp_path, texts={f"{documents}D0601A/W1.0001": story(MILL), f"{documents}D0602B/W1.0002": story(FERRY)})
    assert read(tmp_path / documents) == {"D0601A": ([MILL], []), "D0602B": ([FERRY], [])}
    models = {"D0601.M.250.A.A": FIRE, "D0601.M.250.A.B": WIRING, "D0602.M.250.B.C": AGROUND}
    write(tmp_path / "models", "D0601.M.250.A.12 D0601.P.10.A.A.W1.0001", models)
    assert read(tmp_path) == {"D0601A": ([MILL], [FIRE, WIRING]), "D0602B": ([FERRY], [AGROUND])}


@pytest.mark.parametrize(
    "layout",
    [
        # Each cluster is id: documents > references. What follows ! is not read.
        "a: a/1.body.txt > a/a.ref1.txt a/a.ref2.txt",
        "a: a/1.txt > a/a_sum1.txt a/gold_standard.txt a/refA.txt ! a/system_summary.txt",
        "a: a/source.txt > a/target.txt",
        "a: a/1.txt > a/model1.txt; b: b/1.txt > b/abstract.txt",
        "a: a/1.txt a/model3.txt >; b: b/1.txt >",
        "a: a/1.txt > a/gold.txt; b: b/1.txt > b/gold.txt",
        "a: a/docs/1.txt > a/summaries/1.txt a/summaries/2.txt",
        "a: a.txt > a.summary; b: b.txt > b.ref.txt",
        "1_full: 1_full.txt > 1_abstract.txt; 2_full: 2_full.txt > 2_abstract.txt",
        "a: docs/a/1.txt > refs/a/1.txt refs/a/2.txt; b: docs/b/1.txt > refs/b/1.txt ! peers/a.txt",
        "a: clusters/a/1.txt > summaries/a.txt",
        "1: judgement/1.txt > summary/1.txt; 2: judgement/2.txt > summary/2.txt",
        "gold: documents/gold.txt > references/gold.txt; budget_summary: documents/budget_summary.txt >",
        "gold: gold/1.txt > gold/summary.txt; models: models/1.txt >; oil: oil/1.txt >",
        "reviews: reviews/1.txt reviews/2.txt > ! README.md",
        "a: source_texts/a.txt > summary_texts/a.txt",
        "0: doc1.txt doc2.txt > ref1.txt ref2.txt",
        "; ".join(f"text_{n}: text_{n}.txt > summary_{n}.txt" for n in range(8)),
        "; ".join(f"tech-{n}: news_articles/tech/{n}.txt > Summaries/tech/{n}.txt" for n in range(8)),
    ],
)
def test_layouts_of_text_files(tmp_path, layout):
    clusters, _, unread = layout.partition("!")
    write(tmp_path, unread)
    expected = {}
    for cluster in clusters.split("; "):
        name, files = cluster.split(":")
        expected[name] = tuple(names.split() for names in files.split(">"))
        write(tmp_path, files.replace(">", ""))
    assert read(tmp_path) == expected


def test_two_folders_of_documents_in_a_cluster_stop(tmp_path):
    with pytest.raises(InputError, match="could be in any of 'clean_text', 'raw_text'"):
        read(write(tmp_path, "a/raw_text/1.txt a/clean_text/1.txt"))


def test_one_review_a_line(tmp_path):
    reviews = {"topics/ipod.txt.data": "It lasts .\n\nIt drains .\n", "topics/ipod_nano.txt.data": "It is small .\n"}
    write(tmp_path, "scripts/run.pl", reviews | {"summaries-gold/ipod_nano/ipod_nano.1.gold": "Small."})
    ipod = (["It lasts .", "It drains ."], [])
    assert read(tmp_path) == {"ipod": ipod, "ipod_nano": (["It is small ."], ["Small."])}
    assert read(tmp_path / "topics") == {"ipod": ipod, "ipod_nano": (["It is small ."], [])}
    hotels = write(tmp_path / "hotels", texts={"inn.txt": "Clean.\nLoud.\n", "gold.txt": "Dear.\n"})
    assert read(hotels, layout="line_per_document") == {"inn": (["Clean.", "Loud."], []), "gold": (["Dear."], [])}


def test_source_and_target_files(tmp_path):
    texts = {"test.source": f"{MILL} </s> {FERRY}\n{FERRY}\n", "test.target": f"{FIRE}\n{AGROUND}\n"}
    write(tmp_path, "train.source train.target", texts)
    assert read(tmp_path) == read(tmp_path / "test.source") == {"0": ([MILL, FERRY], [FIRE]), "1": BOTH["ferry"]}


@pytest.mark.parametrize("name", ["gold.txt", "budget_summary.txt"])
@pytest.mark.parametrize(("folder", "cluster"), [("", "0"), ("news", "news")])
def test_an_article_named_like_a_reference_is_never_silently_left_out(tmp_path, caplog, name, folder, cluster):
    write(tmp_path / folder, texts={"a.txt": MILL, name: FERRY})
    with pytest.raises(InputError, match=f"{name}: is named like a reference"):
        read(tmp_path)
    assert read(tmp_path, columns={"documents": "*"}) == {cluster: ([MILL, FERRY], [])}
    assert read(tmp_path, columns={"references": name}) == {cluster: ([MILL], [FERRY])}

    write(tmp_path / folder, texts={name: FIRE})
    assert read(tmp_path) == {cluster: ([MILL], [FIRE])}
    assert f"{name} is read as a reference" in caplog.text


def test_a_readme_is_no_document_and_is_named_as_unread(tmp_path):
    (tmp_path / "r").mkdir()
    (tmp_path / "r/report.txt").write_text(MILL)
    (tmp_path / "r/README.md").write_text("These are my articles.")
    with taking_notes() as notes:
        assert read(tmp_path) == {"r": ([MILL], [])}
    assert "documents: 1 file(s) named like 'report.txt'" in notes
    assert "not read: 1 file(s) named like 'README.md'" in notes
