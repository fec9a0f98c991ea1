"""Which device a GPU job computes on. A card that is there but unusable is an error, never a reason to use the CPU."""

import os
import re
from functools import cache
from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.core.extras import install_command
from topickeep.core.progress import log

OVERRIDE = "TOPICKEEP_DEVICE"
INSTALL = f"Run `{install_command('v100')}` on the login node, or run Snakemake with `--sdm conda`."
ESCAPE = f"To compute on the CPU on purpose, set {OVERRIDE}=cpu."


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
