import os
import time

import pytest

from topickeep.core.errors import InputError
from topickeep.io import parquet
from topickeep.store import code, digests, entries, keys


@pytest.fixture
def fingerprint(tmp_path, monkeypatch, request):
    monkeypatch.syspath_prepend(tmp_path)
    package = tmp_path / request.node.name
    package.mkdir()

    def fingerprint(**files):
        for name, text in files.items():
            (package / f"{name}.py").write_text(text)
        code.forget()
        return code.fingerprint(frozenset([f"{package.name}.a"]))

    return fingerprint


def test_a_fingerprint_follows_lazy_and_relative_imports_and_ignores_comments(fingerprint):
    first = fingerprint(a="def f():\n    from . import b\n", b="import scipy.sparse\nX = 1\n", c="Y = 1")
    assert first["scipy"] == __import__("scipy").__version__
    assert fingerprint(b='"""Doc."""\nimport scipy.sparse  # why\nX = (1)\n', c="Y = 2") == first
    assert fingerprint(b="import scipy.sparse\nX = 1.0\n") != first
    assert fingerprint(b="import scipy.sparse\nX = '1'\n") != first


def test_a_docstring_counts_where_the_code_reads_it(fingerprint):
    assert fingerprint(a='"Be brief."\nPROMPT = __doc__') != fingerprint(a='"Be long."\nPROMPT = __doc__')


def test_pinned_versions_stand_for_installed_ones(fingerprint, tmp_path, monkeypatch):
    monkeypatch.setattr(code, "PINNED", {})
    (tmp_path / "pins.txt").write_text("# note\ntorch==2.10.0\npystemmer==1.0 ; sys_platform == 'linux'\n")
    code.pin(tmp_path / "pins.txt")
    assert {"torch": "2.10.0", "Stemmer": "1.0"}.items() <= fingerprint(a="import torch, Stemmer").items()
    code.forget()


def test_swapped_inputs_have_different_keys():
    p, q = keys.Entry("infer", "x", "1"), keys.Entry("infer", "x", "2")
    assert keys.key("kl", keys.encode({"sources": p, "summaries": q})) != keys.key(
        "kl", keys.encode({"sources": q, "summaries": p})
    )


def test_arguments_survive_the_trip_to_a_job(tmp_path):
    arguments = {"file": tmp_path, "sweep": {5: keys.Entry("lda", "x", "1")}, "user": {"$file": "text"}}
    assert keys.decode(keys.encode(arguments), tmp_path) == arguments | {"sweep": {5: tmp_path / "lda/x-1"}}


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
        with entries.scratch(tmp_path) as work:
            for name in "ab":
                (work / name).write_text(text)
            entries.commit(work, tmp_path / "entry", {})

    store("old")
    replace, left = os.replace, iter(range(moves))
    monkeypatch.setattr(os, "replace", lambda *paths: (next(left), replace(*paths)))
    with pytest.raises(StopIteration):
        store("new")
    assert entries.manifest(tmp_path / "entry") is None


def test_a_file_from_a_newer_release_is_refused(tmp_path):
    parquet.write(
        tmp_path / "t", parquet.SUMMARIES.with_metadata({"topickeep.format": "99"}), {"id": [], "summary": []}
    )
    with pytest.raises(InputError, match="format version 99"):
        parquet.read(tmp_path / "t")
