import re
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import ctranslate2
import numpy as np
import pytest

from topickeep import HOME
from topickeep.core.errors import InputError
from topickeep.devices import ctranslate2_fault, device


def torch(cuda="12.8", available=True, archs=("sm_70", "sm_90a"), value=1):
    """Stands in for torch on a V100."""

    def ones(*shape, **options):
        if value is None:
            raise RuntimeError("CUDA error: no kernel image is available\nmore")
        return np.full(shape, value)

    card = {"get_device_name": lambda: "Tesla V100", "get_device_capability": lambda: (7, 0)}
    gpu = SimpleNamespace(is_available=lambda: available, get_arch_list=lambda: archs, **card)
    build = {"__version__": "2.x", "version": SimpleNamespace(cuda=cuda)}
    return SimpleNamespace(**build, cuda=gpu, ones=ones, float16=None, backends=Mock())


@pytest.fixture(autouse=True)
def in_a_slurm_job(monkeypatch):
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    monkeypatch.delenv("TOPICKEEP_DEVICE", raising=False)
    device.cache_clear()
    ctranslate2_fault.cache_clear()
    yield
    device.cache_clear()
    ctranslate2_fault.cache_clear()


def test_a_working_card_is_used(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", torch())
    assert device() == "cuda"
    sys.modules["torch"].backends.cuda.enable_cudnn_sdp.assert_called_once_with(False)


@pytest.mark.parametrize(
    ("module", "message"),
    [
        (None, "not installed.*scripts/setup v100"),
        (torch(cuda=None), "without CUDA.*scripts/setup v100"),
        (torch(available=False), "no usable GPU.*gpu_partition"),
        (torch(archs=["sm_75", "sm_120"]), r"no code for the Tesla V100 \(sm_70\).*scripts/setup v100"),
        (torch(value=None), "cannot compute on the Tesla V100: CUDA error"),
        (torch(value=0), "wrongly"),
    ],
)
def test_a_gpu_job_names_the_fix_and_never_takes_the_cpu(monkeypatch, module, message):
    monkeypatch.setitem(sys.modules, "torch", module)
    with pytest.raises(InputError, match=message):
        device()


def test_the_cpu_on_request_is_announced(monkeypatch, caplog):
    monkeypatch.setenv("TOPICKEEP_DEVICE", "cpu")
    assert device() == "cpu"
    assert "on the CPU" in caplog.text


def test_ctranslate2_really_computes_on_the_cpu_in_the_precisions_that_it_has(monkeypatch):
    monkeypatch.setenv("TOPICKEEP_DEVICE", "cpu")
    assert ctranslate2_fault("float32") is None
    assert ctranslate2_fault("int8") is None
    assert "has no float16 on this CPU" in ctranslate2_fault("float16")


def without_cublas(scores):
    raise RuntimeError("Library libcublas.so.12 is not found or cannot be loaded")


@pytest.mark.parametrize(
    ("on_card", "message"),
    [
        (lambda scores: scores + 0.01, "^None$"),
        (without_cublas, "cannot compute on this card: Library libcublas.so.12.*CUDA 12.*scripts/setup v100"),
        (lambda scores: scores * 0, "wrong values in float16"),
        (lambda scores: scores * np.nan, "wrong values in float16"),
    ],
)
def test_a_card_on_which_ctranslate2_loads_must_also_give_the_cpus_scores(monkeypatch, on_card, message):
    real_generator = ctranslate2.Generator

    def generator(folder, place, **options):
        def score_batch(texts):
            scores = np.array(real_generator(folder, intra_threads=1).score_batch(texts)[0].log_probs)
            return [SimpleNamespace(log_probs=on_card(scores) if place == "cuda" else scores)]

        return SimpleNamespace(score_batch=score_batch)

    monkeypatch.setattr("topickeep.devices.device", lambda: "cuda")
    monkeypatch.setattr(ctranslate2, "get_supported_compute_types", lambda place: {"float16"})
    monkeypatch.setattr(ctranslate2, "Generator", generator)
    assert re.search(message, str(ctranslate2_fault("float16")))


def test_a_missing_ctranslate2_is_a_fault_and_no_error(monkeypatch):
    monkeypatch.setenv("TOPICKEEP_DEVICE", "cpu")
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    assert "cannot be imported" in ctranslate2_fault()


@pytest.mark.parametrize("file", ["constraints-v100.txt", "v100.yaml"])
def test_the_pins_for_a_v100_keep_to_the_releases_that_work_together_there(file):
    pins = re.findall(r"([\w-]+)==(\d+)\.(\d+)", (HOME / "envs" / file).read_text())
    versions = {name: (int(major), int(minor)) for name, major, minor in pins}
    assert versions["torch"] < (2, 11)
    assert versions["nvidia-cudnn-cu12"] < (9, 11)
    assert versions["ctranslate2"][0] == 4
    assert versions["nvidia-cublas-cu12"][0] == 12
    assert "protobuf" in versions
