"""Files as people save them, files past the limits, and files that are garbage."""

import gzip
import json
import resource
import subprocess
import sys
import tarfile
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from studies import stories
from tac_files import packed, write_tac
from test_datasets import EXPECTED, FORMS, JSONL, put, read

from topickeep.config import read_study
from topickeep.core.errors import InputError
from topickeep.datasets import load
from topickeep.datasets.corpus import Corpus
from topickeep.datasets.multi_news import MultiNews
from topickeep.datasets.tac import Tac
from topickeep.io.clusters import read_clusters, write_clusters
from topickeep.io.files import decoding, json_values, limits
from topickeep.io.ratings import read_ratings

reusing_fixtures = settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize("block", [2, 7, 64])
@pytest.mark.parametrize("name", FORMS)
def test_the_size_of_a_block_changes_nothing(tmp_path, monkeypatch, name, block):
    monkeypatch.setattr(decoding, "BLOCK", block if name != "bom.jsonl" else block + 3)
    monkeypatch.setattr(json_values, "LARGEST_RECORD", 150)
    assert read(Corpus(), put(tmp_path / name, FORMS[name])) == EXPECTED


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_lines_in_any_encoding_and_with_any_ending(tmp_path, end, encoding):
    path = put(tmp_path / "mon été.txt", f"Café “one”.{end}{end}Two.{end}".encode(encoding))
    assert list(decoding.read_lines(path)) == ["Café “one”.", "", "Two."]


def test_a_study_as_people_type_it(tmp_path):
    typed = (
        "# étude\r\nsystems:\r\n  2024: {method: keeper, aspects: 'Who?'}\r\ntopics: {counts: 25}\r\nmetrics: rouge1,"
        " rouge3\r\n"
    )
    study = read_study(put(tmp_path / "s.yaml", typed.encode("utf-16")))
    assert (study.systems["2024"].aspects, study.topics.counts, study.chosen_metrics) == (
        ["Who?"],
        [25],
        ["rouge1", "rouge3"],
    )


def test_the_command_runs_a_study_in_any_encoding_and_refuses_a_repeated_key(tmp_path):
    run = partial(subprocess.run, cwd=tmp_path, capture_output=True, text=True)
    put(tmp_path / "s.yaml", "results: résultats\n".encode("cp1252"))
    assert "résultats/report.html" in run([sys.executable, "-m", "topickeep", "run", "s.yaml", "-n"]).stdout
    put(tmp_path / "s.yaml", "systems:\n  mmr:\n  mmr: {diversity: 1}\n")
    assert (
        "s.yaml, line 3: the key 'mmr' is given twice"
        in run([sys.executable, "-m", "topickeep", "run", "s.yaml"]).stderr
    )


def test_remarks_beside_ratings_are_no_rating(tmp_path):
    path = put(tmp_path / "r.csv", "system,id,good,remarks\na,1,n/a,fine\na,2,3,2nd look\n")
    assert read_ratings(path, ["a"], ["1", "2"]) == {("a", "rating_good"): {"2": 3}}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", FORMS["array.json"][:-2], "line 18: invalid JSON: the array is cut short"),
        ("a.jsonl.gz", "<!DOCTYPE html><p>Not found", "is an HTML page"),
        ("a.parquet", "<html>Not found", "is an HTML page"),
        ("a.jsonl", JSONL.encode("utf-16")[:-1], "is not whole UTF-16"),
        ("a.jsonl", '{"documents": "a", "Documents": "b"}', "line 1: has the field 'documents' twice"),
        ("a.jsonl", '{"id": "\\ud800", "documents": "a"}', "line 1: needs an 'id'"),
        ("a.jsonl", '{"id": ' + "9" * 5000 + "}", "line 1: invalid JSON: a number has too many digits"),
        ("a.jsonl", '{"documents": ' + "[" * 10**6, "line 1: the JSON is nested too deeply"),
        ("a.csv", "documents\n\"['a', " + "[" * 10**4 + "'b']\"\n", "line 2: 'documents' looks like a list"),
    ],
    ids=range(9),
)
def test_a_damaged_file_names_the_place_and_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        load(Corpus(), [put(tmp_path / name, content)], "test")


@pytest.mark.parametrize(
    "content",
    [
        "[" * 5000,
        "a: &a [x, x]\n" + "".join(f"{chr(98 + n)}: &{chr(98 + n)} [{f'*{chr(97 + n)}, ' * 9}]\n" for n in range(9)),
    ],
    ids=["deep", "aliases"],
)
def test_a_study_that_never_ends_is_refused(tmp_path, content):
    with pytest.raises(InputError, match=r"nested too deeply|limit of 100,000 values"):
        read_study(put(tmp_path / "s.yaml", content))


def bomb(opening, filler):
    """Ten gigabytes, as gzip members in a row."""
    return gzip.compress(opening) + gzip.compress(filler * (10**7 // len(filler))) * 1000


def write_past_the_limits(folder):
    member = tarfile.TarInfo("docs/a")
    member.size = 8 * 10**9
    put(folder / "tac/a.tgz", bomb(member.tobuf(), b"\0"))
    put(folder / "nested/a.tgz", packed({"b.tgz": packed({"c.tgz": packed({"d.tgz": packed({"e": "x"})})})}))
    put(folder / "record.jsonl.gz", bomb(b'{"documents": "', b"word "))
    put(folder / "spaces.json.gz", bomb(b"[", b" "))
    put(folder / "line.src.gz", bomb(b"", b"word "))
    put(folder / "cell.csv.gz", bomb(b'documents\n"', b"many words on each of these lines\n"))
    put(folder / "articles/a.txt.gz", bomb(b"", b"word "))
    repeated = pa.DictionaryArray.from_arrays([0] * 10**5, ["x" * 10**6])
    pq.write_table(pa.table({"other": repeated, "documents": ["a"] * 10**5}), folder / "a.parquet", store_schema=False)
    with (folder / "huge.jsonl").open("wb") as file:
        file.truncate(limits.LARGEST_FILE + 1)


REFUSALS = {
    "tac --format tac": "a.tgz: holds more than the limit of",
    "nested --format tac": "archives are nested more than 3 deep",
    "record.jsonl.gz": "line 1: is longer than the limit of 20,000,000 characters",
    "spaces.json.gz": "holds more than the limit of",
    "line.src.gz --format multi_news": "line 1: is longer than the limit",
    "cell.csv.gz": "line 2: a quoted cell is not closed properly (field larger than field limit",
    "articles": "a.txt.gz: is longer than the limit",
    "a.parquet": "holds more than the limit of 100 MB",
    "huge.jsonl": "holds more than the limit of 2,000 MB",
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_input_past_the_limits_is_refused_within_a_cap_on_memory_and_time(tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    write_past_the_limits(tmp_path)
    for arguments, message in REFUSALS.items():
        command = [sys.executable, "-m", "topickeep", "summarize", *arguments.split()]
        done = subprocess.run(command, cwd=tmp_path, preexec_fn=cap, capture_output=True, text=True)
        assert message in done.stderr, arguments


def test_too_many_records_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_RECORDS", 1)
    with pytest.raises(InputError, match="more than the limit of 1 records"):
        read(Corpus(), put(tmp_path / "a.jsonl", JSONL))


def mutated(content, pieces):
    """The bytes, with a few spans replaced by such pieces or by any bytes."""
    edit = st.tuples(st.integers(0, len(content)), st.integers(0, 40), st.sampled_from(pieces) | st.binary(max_size=3))

    def apply(edits):
        changed = content
        for place, length, piece in edits:
            changed = changed[:place] + piece + changed[place + length :]
        return changed

    return st.lists(edit, min_size=1, max_size=4).map(apply)


def stored_or_refused(dataset, path, folder):
    """Whatever is read must be clean text that can be stored. Whatever is not must name its file."""
    try:
        clusters, _, _ = load(dataset, dataset.files(path, "test"), "test")
    except InputError as error:
        assert str(folder) in str(error)  # noqa: PT017
        return
    files = folder / "clusters.parquet", folder / "references.parquet"
    write_clusters(*files, clusters)
    assert read_clusters(*files) == clusters
    assert not any(
        mark in own for cluster in clusters for own in cluster.documents for mark in ("|||||", "NEWLINE_CHAR", "\0")
    )


MARKS = [
    b"|||||",
    b"||",
    b"NEWLINE_CHAR",
    b"\n",
    b"\r",
    b"&#0;",
    b"&#xD800;",
    b"&amp;",
    b"<",
    b'"',
    b"[",
    b"\\ud800",
    b",",
]


@reusing_fixtures
@given(
    mutated("A b. NEWLINE_CHAR C. ||||| Café &amp; d. |||||\n\nE <unk> f.\n".encode(), MARKS),
    mutated(b"- A.\nB.\nC.\n", MARKS),
)
def test_fuzzed_multi_news(tmp_path, sources, targets):
    put(tmp_path / "test.tgt", targets)
    stored_or_refused(MultiNews(language="en"), put(tmp_path / "test.src", sources), tmp_path)


@reusing_fixtures
@given(data=st.data(), name=st.sampled_from(["a.jsonl", "array.json", "pandas.csv", "a.parquet"]))
def test_fuzzed_tables(tmp_path, data, name):
    content = FORMS[name] if name == "a.parquet" else FORMS[name].encode()
    stored_or_refused(Corpus(language="en"), put(tmp_path / name, data.draw(mutated(content, MARKS))), tmp_path)


@reusing_fixtures
@given(data=st.data(), part=st.sampled_from(["topics", "documents", "archive", "tar"]))
def test_fuzzed_tac(tmp_path, data, part):
    folder = tmp_path / "tac"
    if not folder.exists():
        write_tac(folder, stories(1))
    tags = [b"<DOC id='", b"<TEXT>", b"</DOC>", b"<ANNOTATION>", b"<doc/>", b"<topic>", b"&#99999999;", b"&#x;", *MARKS]
    path = folder / ("GuidedSumm11_test_topics.xml.txt" if part == "topics" else "Documents.tgz")
    intact = path.read_bytes()
    if part == "documents":
        sgml = "".join(f'<DOC id="APW_ENG_2007010{n}.0001"><TEXT><P>A &amp; b.</P></TEXT></DOC>' for n in (1, 2))
        path.write_bytes(packed({"all": data.draw(mutated(sgml.encode(), tags))}))
    else:
        path.write_bytes(data.draw(mutated(gzip.decompress(intact)[:1500] if part == "tar" else intact, tags)))
    try:
        stored_or_refused(Tac(language="en"), folder, tmp_path)
    finally:
        path.write_bytes(intact)


@pytest.mark.parametrize(
    "unit", ["<DOC ", "<TEXT>", "<a ", " ", "&", "A ", "(", '"', "&amp;", "<ANNOTATION>", "a.", "-"]
)
def test_a_long_run_of_one_mark_is_read_like_any_text(tmp_path, unit):
    """Any pattern that backtracks would take hours."""
    from topickeep.datasets.tac.newswire import read_documents
    from topickeep.summarizers.lead import Lead

    document = f"Rain fell. {unit * 100_000}"
    assert all(own.startswith("Rain fell.") for _, own in read_documents(f'<DOC id="a"><TEXT>{document}'))
    (cluster,) = read(Corpus(), put(tmp_path / "a.jsonl", json.dumps({"documents": document})))
    assert Lead().summarize(cluster, 2).startswith("Rain fell.")
