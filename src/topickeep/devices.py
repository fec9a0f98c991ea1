"""Which device a GPU job computes on. A card that is there but unusable is an error, never a reason to use the CPU."""

import os
import re
import tempfile
from functools import cache
from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.core.extras import install_command
from topickeep.core.progress import log

OVERRIDE = "TOPICKEEP_DEVICE"
INSTALL = f"Run `{install_command('v100')}` on the login node, or run Snakemake with `--sdm conda`."
ESCAPE = f"To compute on the CPU on purpose, set {OVERRIDE}=cpu."
TRIAL_WORDS = ["<s>", "</s>", "<unk>", *"abcde"]
TRIAL_WIDTH = 8
TRIAL_TOLERANCE = 0.1  # in log probability, which leaves room for int8


@cache
def device() -> str:
    """'cuda' or 'cpu', as torch names them."""
    wanted = os.getenv(OVERRIDE)
    if wanted not in {None, "", "cpu", "cuda"}:
        raise InputError(f"{OVERRIDE} must be cpu or cuda, not '{wanted}'.")
    if wanted == "cpu":
        log.warning("computing on the CPU, as asked.")
        return "cpu"
    if not (wanted or "SLURM_JOB_ID" in os.environ or Path("/dev/nvidiactl").exists()):
        log.warning("this machine has no NVIDIA card, so the job computes on the CPU.")
        return "cpu"
    log.info(f"computing on {_check_card()}.")
    _avoid_cudnn_attention()
    return "cuda"


def _check_card() -> str:
    try:
        import torch
    except ImportError:
        raise InputError(f"a GPU job needs torch, which is not installed. {INSTALL} {ESCAPE}") from None
    build = f"torch {torch.__version__}"
    if not torch.version.cuda:
        raise InputError(f"{build} was built without CUDA. {INSTALL} {ESCAPE}")
    if not torch.cuda.is_available():
        raise InputError(
            f"{build} finds no usable GPU. Check `cluster.gpu_partition`, and that `nvidia-smi` on this node shows a "
            f"card and a driver for CUDA {torch.version.cuda}. {INSTALL} {ESCAPE}"
        )
    card, (major, minor) = torch.cuda.get_device_name(), torch.cuda.get_device_capability()
    built = [int(re.sub(r"\D", "", arch)) for arch in torch.cuda.get_arch_list()]
    if built and min(built) > 10 * major + minor:
        raise InputError(f"{build} has no code for the {card} (sm_{major}{minor}). {INSTALL}")
    try:
        ones = torch.ones(64, 64, device="cuda", dtype=torch.float16)
        product = float((ones @ ones).mean())
    except RuntimeError as error:
        raise InputError(f"{build} cannot compute on the {card}: {str(error).splitlines()[0]} {INSTALL}") from error
    if product != 64:
        raise InputError(f"the {card} multiplied two matrices wrongly. Tell the cluster's administrators.")
    return str(card)


def _avoid_cudnn_attention() -> None:
    """On an H100 torch may prefer it, but it compiles a plan for each new shape, and nearly all our shapes are new."""
    import torch

    torch.backends.cuda.enable_cudnn_sdp(False)


@cache
def ctranslate2_fault(precision: str = "float32") -> str | None:
    """Why CTranslate2 cannot compute in that precision on the job's device, with the remedy. None if it can.

    Its wheel brings no cuBLAS, and looks for one only at its first product. So only a computation can tell.
    """
    place = device()  # On a card this imports torch, which loads the cuBLAS that CTranslate2 then finds.
    try:
        import ctranslate2
    except ImportError as error:
        return f"CTranslate2 cannot be imported: {error}. {INSTALL}"
    engine = f"CTranslate2 {ctranslate2.__version__}"
    hardware = "this card" if place == "cuda" else "this CPU"

    with tempfile.TemporaryDirectory() as folder:
        _save_trial_model(folder)
        try:
            if precision not in ctranslate2.get_supported_compute_types(place):
                return f"{engine} has no {precision} on {hardware}. Choose another `precision`."
            scores = _trial_scores(folder, place, precision)
        except (RuntimeError, ValueError) as error:
            reason = str(error).partition("\n")[0].rstrip(".")
            return f"{engine} cannot compute on {hardware}: {reason}. It needs a torch built for CUDA 12. {INSTALL}"
        expected_scores = _trial_scores(folder, "cpu", "float32")
    if not all(
        abs(score - expected) < TRIAL_TOLERANCE for score, expected in zip(scores, expected_scores, strict=True)
    ):
        return f"{engine} computes wrong values in {precision} on {hardware}. Choose another `precision`."
    return None


def _save_trial_model(folder: str) -> None:
    """A one-layer language model with random weights."""
    import numpy as np
    from ctranslate2.specs import TransformerDecoderModelSpec

    random = np.random.default_rng(0)
    model = TransformerDecoderModelSpec.from_config(num_layers=1, num_heads=1)
    decoder = model.decoder
    attention, feed_forward = decoder.layer[0].self_attention, decoder.layer[0].ffn
    output_sizes = [
        (decoder.embeddings, len(TRIAL_WORDS)),
        (attention.linear[0], 3 * TRIAL_WIDTH),  # queries, keys and values
        (attention.linear[1], TRIAL_WIDTH),
        (feed_forward.linear_0, TRIAL_WIDTH),
        (feed_forward.linear_1, TRIAL_WIDTH),
        (decoder.projection, len(TRIAL_WORDS)),
    ]
    for layer, size in output_sizes:
        layer.weight = random.normal(scale=0.3, size=(size, TRIAL_WIDTH)).astype(np.float32)
    for norm in attention.layer_norm, feed_forward.layer_norm, decoder.layer_norm:
        norm.gamma = np.ones(TRIAL_WIDTH, np.float32)
        norm.beta = np.zeros(TRIAL_WIDTH, np.float32)
    model.register_vocabulary(TRIAL_WORDS)
    model.validate()
    model.save(folder)


def _trial_scores(folder: str, place: str, precision: str) -> list[float]:
    import ctranslate2

    model = ctranslate2.Generator(folder, place, compute_type=precision, intra_threads=1)
    (result,) = model.score_batch([TRIAL_WORDS])
    return list(result.log_probs)
