"""How a model's authors meant its output to be searched for, under the names of transformers' GenerationConfig."""

from pathlib import Path
from typing import Any

from topickeep.core.progress import log
from topickeep.neural.hub import load

Search = dict[str, Any]  # only the settings that have an effect

# Each table gives the value with which a setting does nothing. None always does nothing. The rest of a GenerationConfig
# concerns speed, the form of the result, or what the study decides: the longest output, and whether to sample.
TOKENS = dict.fromkeys(["bos_token_id", "eos_token_id", "decoder_start_token_id"])
RULES: Search = {
    "min_length": 0,
    "min_new_tokens": 0,
    "stop_strings": [],
    "forced_bos_token_id": None,
    "forced_eos_token_id": None,
    "repetition_penalty": 1,
    "encoder_repetition_penalty": 1,
    "no_repeat_ngram_size": 0,
    "encoder_no_repeat_ngram_size": 0,
    "exponential_decay_length_penalty": None,
    "bad_words_ids": [],
    "suppress_tokens": [],
    "begin_suppress_tokens": [],
    "sequence_bias": [],
    "remove_invalid_values": False,
    "watermarking_config": None,
}
FOR_BEAMS: Search = {"num_beams": 1, "early_stopping": False, "length_penalty": 1, "renormalize_logits": False}
# In the order in which transformers applies them.
FOR_SAMPLING: Search = {
    "top_h": None,
    "top_k": 0,
    "top_p": 1,
    "min_p": 0,
    "typical_p": 1,
    "epsilon_cutoff": 0,
    "eta_cutoff": 0,
}
# These need remote code, or would make an output depend on the clock or on its batch.
LEFT_OUT: Search = {
    "max_time": None,
    "guidance_scale": 1,
    "token_healing": False,
    "penalty_alpha": 0,
    "dola_layers": None,
    "num_beam_groups": 1,
    "diversity_penalty": 0,
    "constraints": [],
    "force_words_ids": [],
}
DEFAULT_TOP_K = 50  # transformers' own


def authors_settings(folder: Path, config: Any, task: str | None) -> dict[str, Any]:
    """The model's settings for generation. Those that it has for the task, as T5 does, come before the others."""
    # Older models keep them in config.json.
    file_name = "generation_config.json" if (folder / "generation_config.json").exists() else "config.json"
    general = load("GenerationConfig", folder, config_file_name=file_name)
    by_task = getattr(config, "task_specific_params", None) or {}
    settings = {"prefix": getattr(config, "prefix", None), **vars(general), **by_task.get(task, {})}
    if left_out := _effective(settings, LEFT_OUT):
        log.warning(f"these settings of the model are not applied: {', '.join(left_out)}.")
    return settings


def search_for(authors: dict[str, Any], config: Any, beam: int | None, shortest: int | None) -> Search:
    """The authors' search, with the user's changes. None changes nothing."""
    settings = dict(authors)
    if beam:
        settings["num_beams"] = beam
    if shortest is not None:
        settings |= {"min_length": None, "min_new_tokens": shortest}
    # `min_length` counts the decoder's start token or, for a causal model, the prompt, which meets it alone.
    min_length = settings.pop("min_length", None)
    if min_length and config.is_encoder_decoder and settings.get("min_new_tokens") is None:
        settings["min_new_tokens"] = min_length - 1

    search = _effective(settings, TOKENS | RULES)
    if (settings.get("num_beams") or 1) > 1:
        search |= _effective(settings, FOR_BEAMS)
    return search


def cuts_for_sampling(authors: dict[str, Any]) -> Search:
    """The settings that keep unlikely tokens from being drawn."""
    top_k = DEFAULT_TOP_K if authors.get("top_k") is None else authors["top_k"]
    return _effective(authors | {"top_k": top_k}, FOR_SAMPLING)


def end_tokens(search: Search) -> list[int]:
    tokens = search.get("eos_token_id", [])
    return list(tokens) if isinstance(tokens, list) else [tokens]


def _effective(settings: dict[str, Any], neutral_values: Search) -> Search:
    return {
        name: settings[name] for name, neutral in neutral_values.items() if settings.get(name) not in (None, neutral)
    }
