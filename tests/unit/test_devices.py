import sys
from types import SimpleNamespace

import numpy as np
import pytest

from topickeep.core.errors import InputError
from topickeep.devices import device


def torch(cuda="12.8", available=True, archs=("sm_70", "sm_90a"), value=1):
    """Stands in for torch on a V100."""

    def ones(*shape, **options):
        if value is None:
            raise RuntimeError("CUDA error: no kernel image is available\nmore")
        return np.full(shape, value)

    card = {"get_device_name": lambda: "Tesla V100", "get_device_capability": lambda: (7, 0)}
    gpu = SimpleNamespace(is_available=lambda: available, get_arch_list=lambda: archs, **card)
    return SimpleNamespace(__version__="2.x", version=SimpleNamespace(cuda=cuda), cuda=gpu, ones=ones, float16=None)


@pytest.fixture(autouse=True)
def in_a_slurm_job(monkeypatch):
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    monkeypatch.delenv("TOPICKEEP_DEVICE", raising=False)
    device.cache_clear()
    yield
    device.cache_clear()


def test_a_working_card_is_used(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", torch())
    assert device() == "cuda"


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
