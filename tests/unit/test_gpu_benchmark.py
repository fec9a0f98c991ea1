import csv
import importlib
import os
import sys
import time
from types import SimpleNamespace

import pytest

from topickeep import HOME
from topickeep.devices import device


@pytest.fixture
def gpu(monkeypatch):
    """Imports a module of scripts/benchmarks/gpu."""
    monkeypatch.setattr(sys, "path", [*sys.path, str(HOME / "scripts/benchmarks")])
    monkeypatch.setenv("TOPICKEEP_DEVICE", "cpu")
    device.cache_clear()
    yield lambda name: importlib.import_module(f"gpu.{name}")
    device.cache_clear()


def passes(*arguments):
    yield "speed", True, 2.5, "texts/s"


def fails(*arguments):
    yield "equal", False, 0.5, "share"
    yield from passes()


def raises(*arguments):
    yield from passes()
    raise RuntimeError("CUDA error\nmore")


def crashes(*arguments):
    os._exit(3)


def hangs(*arguments):
    time.sleep(60)


def run_parts(gpu, monkeypatch, out, parts, preset="tiny"):
    monkeypatch.setattr(gpu("command"), "SECONDS", {part.__name__: 1 for part in parts})
    for part in parts:
        monkeypatch.setitem(sys.modules, f"gpu.{part.__name__}", SimpleNamespace(checks=part, __spec__=None))
    status = gpu("command").main(["--preset", preset, "--out", str(out)])
    return status, list(csv.reader(out.read_text().splitlines()))[1:]


def test_it_goes_on_after_every_kind_of_failure_and_then_fails(gpu, monkeypatch, tmp_path):
    status, rows = run_parts(gpu, monkeypatch, tmp_path / "gpu.csv", [hangs, fails, raises, crashes, passes])
    assert status == 1
    assert [(part, result, value) for part, _, result, value, _ in rows] == [
        ("hangs", "FAILED", "stopped at its time limit"),
        ("fails", "FAILED", "0.5"),
        ("fails", "ok", "2.5"),
        ("raises", "ok", "2.5"),
        ("raises", "FAILED", "RuntimeError: CUDA error"),
        ("crashes", "FAILED", "its process ended with status 3"),
        ("passes", "ok", "2.5"),
    ]


@pytest.mark.parametrize(("preset", "expected_status"), [("tiny", 0), ("paper", 1)])
def test_a_cpu_passes_only_the_tiny_preset(gpu, monkeypatch, tmp_path, preset, expected_status):
    status, _ = run_parts(gpu, monkeypatch, tmp_path / "gpu.csv", [passes], preset)
    assert status == expected_status


def test_the_networks_are_given_the_old_release_if_it_is_one(gpu, monkeypatch, tmp_path, capsys):
    def checks(*arguments, old_source):
        yield "release", True, old_source.name, ""

    monkeypatch.setitem(sys.modules, "gpu.networks", SimpleNamespace(checks=checks, __spec__=None))
    words = ["networks", "--preset", "tiny", "--out", str(tmp_path / "gpu.csv"), "--old-source"]
    assert gpu("command").main([*words, str(HOME / "src")]) == 0
    assert "| networks | release | ok | src |" in capsys.readouterr().out
    with pytest.raises(SystemExit):
        gpu("command").main([*words, str(tmp_path)])
    assert "does not hold the package" in capsys.readouterr().err


@pytest.mark.parametrize("part", ["card", "pretrained", "metrics", "networks"])
def test_each_part_passes_on_a_cpu(gpu, part):
    checks = list(gpu(part).checks("cpu", "tiny", None, 60))
    assert checks
    assert [check for check in checks if not check.passed] == []


def test_transformers_does_not_pass_for_ctranslate2(gpu, monkeypatch):
    pretrained = gpu("pretrained")
    monkeypatch.setattr(pretrained, "FAMILIES", {"causal": "llama"})
    monkeypatch.setattr(pretrained.Pretrained, "steps", lambda self: [])
    failed = [check.value for check in pretrained.checks("cpu", "tiny", None, 60) if not check.passed]
    assert failed == ["transformers ran instead"]
