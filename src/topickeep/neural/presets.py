"""Named sets of defaults for a network's shape, training and search."""

from typing import Any, Literal

from topickeep.neural.settings import Kind

Preset = Literal["paper", "small", "tiny"]
Values = dict[str, dict[str, Any]]  # by section (`shape`, `training` and `search`), and then by option

RECURRENT_KINDS = {"pointer_generator", "hi_map"}
SMALL_COVERAGE_STEPS = 200  # The `small` pointer-generator has the coverage loss only in so many final steps.


def preset(kind: Kind, name: Preset) -> Values:
    """The options that the preset sets. All others keep their defaults from `settings`."""
    presets = {"paper": _paper, "small": _small, "tiny": _tiny}
    values = presets[name](kind)
    values["shape"]["coverage"] = 1.0 if kind == "pointer_generator" else 0.0
    values["training"]["smoothing"] = 0.1 if kind == "transformer" else 0.0
    return values


def _paper(kind: Kind) -> Values:
    """The settings of Fabbri et al. (2019), with the coverage of See et al. (2017) for the pointer-generator."""
    # With the five special tokens there are 50,000. A card's tensor cores work best on a multiple of 8.
    shape: dict[str, Any] = {"vocabulary": 49_995, "source_tokens": 500, "width": 512}
    training: dict[str, Any] = {"validate_every": 1000}
    search: dict[str, Any] = {"stepwise_penalty": True, "exempt_tokens": ["."]}
    shape["initialisation"] = "uniform" if kind in RECURRENT_KINDS else "glorot"
    adagrad = {"optimizer": "adagrad", "rate": 0.15, "clip": 4}

    if kind == "pointer_generator":  # A batch is 40 clusters.
        training |= adagrad
        training |= {"steps": 50_000, "batch_tokens": 32_000, "coverage_after": 20_000}
    elif kind == "hi_map":  # A batch is 10 clusters.
        training |= adagrad
        training |= {"steps": 20_000, "batch_tokens": 8000}
        search |= {"beam": 4, "exempt_tokens": []}  # Its script exempts only the separator, which we never write.
    else:  # A batch is 4 x 4,096 source tokens.
        shape |= {"dropout": 0.2, "inner_dropout": 0.2, "tied_output": False}
        training |= {"steps": 50_000, "batch_tokens": 26_000}
        # Noam's schedule with a factor of 2 peaks at 2 / sqrt(512 * 8000).
        training |= {"rate": 0.000988, "warmup": 8000, "decay": "root"}
    return {"shape": shape, "training": training, "search": search}


def _small(kind: Kind) -> Values:
    """A network that learns on a CPU."""
    if kind in RECURRENT_KINDS:
        copy_steps = 600
        short_steps = 1800
        full_length_steps = 1000
    else:
        copy_steps = 900 if kind == "copy_transformer" else 0
        short_steps = 2800
        full_length_steps = 1200
    steps = copy_steps + short_steps + full_length_steps

    return {
        "shape": {
            "vocabulary": 4000,
            "source_tokens": 400,
            "width": 128,
            "embedding": 64,
            "attention": 32,
            "layers": 2,
            "heads": 4,
            "feed_forward": 256,
        },
        "training": {
            "steps": steps,
            "copy_steps": copy_steps,
            "short_steps": short_steps,
            "coverage_after": steps - SMALL_COVERAGE_STEPS if kind == "pointer_generator" else 0,
            "batch_tokens": 4000,
            "rate": 0.004,
            "warmup": 100,
            "decay": "linear",
            "clip": 1,
            "validate_every": 200,
            "validation_size": 100,
        },
        "search": {"beam": 4},
    }


def _tiny(kind: Kind) -> Values:
    """A network for tests. It is the same for every kind."""
    return {
        "shape": {
            "vocabulary": 200,
            "source_tokens": 60,
            "width": 32,
            "embedding": 16,
            "attention": 16,
            "layers": 1,
            "heads": 2,
            "feed_forward": 64,
        },
        "training": {"steps": 10, "batch_tokens": 1000, "rate": 0.01, "validate_every": 5, "precision": "float32"},
        "search": {"beam": 2},
    }
