import os
import stat
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topickeep.core.errors import InputError
from topickeep.io import parquet
from topickeep.io.summaries import LAYOUT
from topickeep.jobs import cards
from topickeep.jobs.job import Job
from topickeep.store import code, digests, entries, libraries, params
from topickeep.store.journal import Journal


@pytest.fixture
def fingerprint(tmp_path, monkeypatch, request):
    monkeypatch.syspath_prepend(tmp_path)
    package = tmp_path / request.node.name
    package.mkdir()

    def fingerprint(**files):
        for name, text in files.items():
            (package / f"{name}.py").write_text(text)
        for cached in code.fingerprint, code._read, libraries.version:
            cached.cache_clear()
        return code.fingerprint(frozenset([f"{package.name}.a"])).parts()

    return fingerprint


def test_a_fingerprint_follows_lazy_and_relative_imports_and_ignores_comments(fingerprint):
    first = fingerprint(a="def f():\n    from . import b\n", b="import scipy.sparse\nX = 1\n", c="Y = 1")
    assert first["the version of scipy"] == __import__("scipy").__version__
    assert fingerprint(b='"""Doc."""\nimport scipy.sparse  # why\nX = (1)\n', c="Y = 2") == first
    assert fingerprint(b="import scipy.sparse\nX = 1.0\n") != first
    assert fingerprint(b="import scipy.sparse\nX = '1'\n") != first


def test_a_docstring_counts_where_the_code_reads_it(fingerprint):
    assert fingerprint(a='"Be brief."\nPROMPT = __doc__') != fingerprint(a='"Be long."\nPROMPT = __doc__')


def test_only_wording_is_left_out_of_a_fingerprint(fingerprint):
    source = "class A:\n mem_mb = {}\n def f(x):\n  log.info('{}')\n  if x > {}:\n   raise ValueError(f'{{x}} {}', {})"
    first = fingerprint(a=source.format(1, "a", 0, "b", 0))
    assert fingerprint(a=source.format(2, "c", 0, "d", 0)) == first
    assert fingerprint(a=source.format(1, "a", 1, "b", 0)) != first
    assert fingerprint(a=source.format(1, "a", 0, "b", 1)) != first


def test_pinned_versions_stand_for_installed_ones(fingerprint, tmp_path, monkeypatch):
    monkeypatch.setattr(libraries, "PINNED", {})
    (tmp_path / "pins.txt").write_text("# note\ntorch==2.10.0\npystemmer==1.0 ; sys_platform == 'linux'\n")
    libraries.pin(tmp_path / "pins.txt")
    parts = fingerprint(a="import torch, Stemmer")
    libraries.version.cache_clear()
    assert (parts["the version of torch"], parts["the version of Stemmer"]) == ("2.10.0", "1.0")


def test_a_key_follows_each_inputs_content_and_not_its_path():
    def folder(first, second, contents):
        return Job("", "kl", "all", "recipe", {"p": first, "q": second}, {}).folder(Path("store"), contents)

    assert folder("a", "b", {"a": "1", "b": "2"}) == folder("c", "d", {"c": "1", "d": "2"})
    assert folder("a", "b", {"a": "1", "b": "2"}) != folder("b", "a", {"a": "1", "b": "2"})


def test_params_survive_the_trip_to_a_job(tmp_path):
    values = {"file": tmp_path, "sweep": {5: [1.5, None]}, "user": {"$file": "text"}}
    assert params.decode(params.encode(values)) == values


def test_a_table_is_known_by_its_values_however_it_was_written(tmp_path):
    def digest(texts, **options):
        pq.write_table(pa.table({"texts": texts}), tmp_path / "t.parquet", **options)
        return digests.table_digest(tmp_path / "t.parquet")

    assert digest([["a"], ["b"]]) == digest([["a"], ["b"]], compression="zstd", use_dictionary=False)
    assert digest([["a"], ["b"]]) != digest([["a", "b"], []])


@given(st.lists(st.text(), unique=True, max_size=6), st.data())
def test_a_journal_cut_short_anywhere_gives_right_values_and_costs_only_what_was_lost(tmp_path_factory, items, data):
    folder = tmp_path_factory.mktemp("journal")
    made = []

    def fill():
        return Journal(folder, "", {}).fill(items, str, lambda missing: (made.append(x) or [x] for x in missing))

    assert fill() == [[item] for item in items]
    whole_lines = 0
    for path in folder.glob("*.txt"):
        content = path.read_bytes()
        kept = content[: data.draw(st.integers(0, len(content)))]
        path.write_bytes(kept)
        whole_lines = kept.count(b"\n")
    assert fill() == fill() == [[item] for item in items]
    assert made == items + items[whole_lines:]


def test_a_forced_runs_values_stand_once_its_job_is_done_and_not_before(tmp_path):
    def fill(items, forced, value, finishes=True):
        journal = Journal(tmp_path, forced, {})
        values = journal.fill(items, str, lambda missing: [value] * len(missing))
        if finishes:
            journal.finish()
        return values

    assert fill("ab", "", "old") == ["old", "old"]
    assert fill("a", "run1", "new", finishes=False) == ["new"]
    assert fill("ab", "", "unused") == ["old", "old"]
    assert fill("ab", "run1", "retried") == ["new", "retried"]
    assert fill("ab", "", "unused") == ["new", "retried"]


@pytest.mark.parametrize(("mode", "group_may_write"), [(0o2775, True), (0o755, False)])
def test_new_files_are_the_groups_if_the_store_is(tmp_path, mode, group_may_write):
    tmp_path.chmod(mode)
    before = os.umask(0o022)
    try:
        entries.join_group(tmp_path)
        with entries.draft(tmp_path) as draft:
            entries.commit(draft, tmp_path / "rule/entry", {})
    finally:
        os.umask(before)
    assert {bool(path.stat().st_mode & stat.S_IWGRP) for path in tmp_path.rglob("*")} == {group_may_write}


def test_gpu_jobs_on_one_machine_take_a_card_each_and_the_next_waits(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.delenv("TOPICKEEP_DEVICE", raising=False)

    def claim():
        monkeypatch.setenv(cards.VISIBLE, "2,5")
        return cards.claim_card(), os.environ[cards.VISIBLE]

    (first, first_card), (second, second_card) = claim(), claim()
    monkeypatch.setattr(cards.time, "sleep", lambda seconds: second.close())  # the second job ends meanwhile
    third, third_card = claim()
    first.close()
    third.close()
    assert (first_card, second_card, third_card) == ("2", "5", "5")


def test_a_remembered_digest_is_dropped_when_the_bytes_change_under_the_same_date(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(digests, "WORTH_REMEMBERING", 0)
    monkeypatch.setattr(digests, "SETTLED", 0)
    path = tmp_path / "data"
    path.write_text("abc")
    before = path.stat()
    assert (
        digests.digest(path)
        == digests.digest(path)
        == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    )
    time.sleep(0.02)
    path.write_text("abd")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not digests.digest(path).startswith("ba7816bf")


@pytest.mark.parametrize("moves", [0, 1, 2])
def test_an_entry_replaced_halfway_does_not_pass_for_whole(tmp_path, monkeypatch, moves):
    def store(text):
        with entries.draft(tmp_path) as work:
            for name in "ab":
                (work / name).write_text(text)
            entries.commit(work, tmp_path / "entry", {})

    store("old")
    replace, left = os.replace, iter(range(moves))
    monkeypatch.setattr(os, "replace", lambda *paths: (next(left), replace(*paths)))
    with pytest.raises(StopIteration):
        store("new")
    assert entries.Entry.open(tmp_path / "entry") is None


def test_a_file_from_a_newer_release_is_refused(tmp_path):
    parquet.write(tmp_path / "t", LAYOUT.with_metadata({"topickeep.format": "99"}), dict.fromkeys(LAYOUT.names, ()))
    with pytest.raises(InputError, match="format version 99"):
        parquet.read(tmp_path / "t")
