"""Prompts of like length are run together, as many as the device's free memory holds."""

from collections.abc import Iterator, Sequence

import torch

from topickeep.neural.pretrained.engines import Engine, Tokens
from topickeep.neural.shrinking import Shrinking

# Prompts are sorted within a window. A killed job loses less than one, since outputs come in the prompts' order.
WINDOW = {"cpu": 32, "cuda": 128}
CPU_BYTES = 2e9  # the job's request for memory includes it
SHARE_OF_FREE = 0.8  # of a card's memory; the rest is for the gaps between allocations
ACTIVATIONS = 20  # numbers held for each token within one layer, in multiples of the model's width
COPIES_OF_SCORES = 6  # of float32 scores over the vocabulary, during one step of a search


class Batcher:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.window = WINDOW[engine.settings.device]
        self.free_bytes = free_bytes(engine.settings.device)  # with the model loaded
        self.shrinking = Shrinking()  # in case the estimate of memory is too low

    def generate(self, prompts: Tokens, longest: int) -> Iterator[list[int]]:
        """Each prompt's output of up to `longest` tokens, in order. A batch runs when its first output is due."""
        batches = self.plan([len(prompt) for prompt in prompts], longest)
        batch_of = {place: batch for batch in batches for place in batch}
        outputs: dict[int, list[int]] = {}
        for place in range(len(prompts)):
            if place not in outputs:
                batch = batch_of[place]
                outputs.update(zip(batch, self._run([prompts[member] for member in batch], longest), strict=True))
            yield outputs.pop(place)

    def plan(self, lengths: Sequence[int], longest: int) -> list[list[int]]:
        """The places of each batch's prompts, the longest first."""
        batches: list[list[int]] = []
        spare_places, least_length = 0, 0.0  # of the batch that is being filled
        for place in sorted(range(len(lengths)), key=lambda place: -lengths[place]):
            if spare_places < 1 or lengths[place] < least_length:
                batches.append([])
                spare_places = min(int(self.free_bytes / bytes_for(self.engine, lengths[place], longest)), self.window)
                least_length = lengths[place] - self.engine.spread(longest)
            batches[-1].append(place)
            spare_places -= 1
        return batches

    def _run(self, batch: Tokens, longest: int) -> list[list[int]]:
        def in_pieces(pieces: list[Tokens]) -> list[list[int]]:
            return [output for piece in pieces for output in self.engine(piece, longest)]

        return self.shrinking.run(batch, in_pieces)


def free_bytes(device: str) -> float:
    if device == "cpu":
        return CPU_BYTES
    free, _ = torch.cuda.mem_get_info()
    return SHARE_OF_FREE * free


def bytes_for(engine: Engine, prompt_tokens: int, output_tokens: int) -> float:
    """An estimate of the memory that one prompt of a batch takes."""
    settings = engine.settings
    decoder = settings.config.get_text_config(decoder=True)
    try:
        width, heads, layers = decoder.hidden_size, decoder.num_attention_heads, decoder.num_hidden_layers
    except AttributeError:  # It is no Transformer, so only running out of memory can tell.
        return 1
    head_width = getattr(decoder, "head_dim", None) or width // heads
    key_heads = getattr(decoder, "num_key_value_heads", None) or heads

    prompt_copies = 1 if engine.shares_sources else settings.beams
    cached_tokens = prompt_copies * prompt_tokens + settings.beams * output_tokens
    keys_and_values = 2 * layers * key_heads * head_width * cached_tokens
    attention = (3 * heads if engine.holds_attention else 2) * prompt_tokens**2  # or else only its mask
    readings = 1 if settings.config.is_encoder_decoder else settings.beams
    reading = readings * (ACTIVATIONS * width * prompt_tokens + attention)

    number_bytes = 2 if settings.precision in {"float16", "bfloat16"} else 4
    score_bytes = COPIES_OF_SCORES * 4 * settings.beams * decoder.vocab_size
    return float(number_bytes * (keys_and_values + reading) + score_bytes)
