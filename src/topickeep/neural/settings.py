"""The sizes of the networks and how they are trained and decoded."""

from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from topickeep.core.plugins import Options

Kind = Literal["pointer_generator", "hi_map", "transformer", "copy_transformer"]
Precision = Literal["auto", "float32", "float16", "bfloat16"]
Initialisation = Literal["default", "uniform", "glorot"]


class Shape(Options):
    vocabulary: PositiveInt = Field(description="The most words that it knows.")
    source_tokens: PositiveInt = Field(description="The input budget, shared among a cluster's documents.")
    width: PositiveInt = Field(multiple_of=2, description="The size of a hidden state.")
    embedding: PositiveInt = Field(128, description="Recurrent networks: the size of a word vector.")
    attention: PositiveInt = Field(512, description="Recurrent networks: the size of the additive attention.")
    coverage: float = Field(
        0, ge=0, description="Recurrent networks: the weight of the coverage loss; 0 for no coverage."
    )
    relevance: float = Field(0.5, ge=0, le=1, description="Hi-MAP: MMR's lambda.")
    layers: PositiveInt = Field(4, description="Transformers: layers in the encoder, and in the decoder.")
    heads: PositiveInt = Field(8, description="Transformers: attention heads.")
    feed_forward: PositiveInt = Field(2048, description="Transformers: the size of the feed-forward layer.")
    tied_output: bool = Field(True, description="Transformers: the output layer's weights are the embeddings.")
    dropout: float = Field(0, ge=0, lt=1, description="Dropout.")
    inner_dropout: float = Field(
        0, ge=0, lt=1, description="Transformers: dropout of attention weights and the feed-forward's hidden layer."
    )
    initialisation: Initialisation = Field(
        "default", description="The first weights: each layer's `default`, `uniform` within 0.1, or `glorot`."
    )


class Schedule(Options):
    steps: PositiveInt = Field(description="The most updates.")
    batch_tokens: PositiveInt = Field(description="Source and target tokens in one update.")
    optimizer: Literal["adam", "adagrad"] = Field("adam", description="The optimizer.")
    rate: PositiveFloat = Field(description="The highest learning rate.")
    warmup: NonNegativeInt = Field(0, description="Steps over which the rate rises.")
    decay: Literal["none", "root", "linear"] = Field("none", description="How it then falls; `root` is Noam's.")
    clip: PositiveFloat | None = Field(None, description="The largest norm of a gradient.")
    smoothing: float = Field(0, ge=0, lt=1, description="Label smoothing, for a network that does not copy.")
    copy_steps: NonNegativeInt = Field(0, description="First steps, in which the target is a piece of a short source.")
    short_steps: NonNegativeInt = Field(0, description="Further steps on texts cut to a third, as See et al. begin.")
    coverage_after: NonNegativeInt = Field(
        0, description="Steps before the coverage loss starts, as it hinders early learning."
    )
    validate_every: PositiveInt = Field(description="Steps between validations.")
    validation_size: PositiveInt = Field(1000, description="Training clusters held out, at most a tenth of them.")
    patience: PositiveInt = Field(5, description="Stop after this many validations without a better loss.")
    precision: Precision = Field("auto", description="`auto` is bfloat16 where it is native, else float16 on a GPU.")
    seed: NonNegativeInt = Field(777, description="Decides the first weights, the batches and dropout.")
    cuda_graphs: bool = Field(False, description="On a GPU, replay each update as a CUDA graph. Experimental.")


class Search(Options):
    beam: PositiveInt = Field(5, description="Hypotheses kept.")
    length_penalty: float = Field(
        0.9, ge=0, description="The log-probability is divided by ((5 + length) / 6) to this power."
    )
    coverage_penalty: float = Field(
        5, ge=0, description="The cost of each unit of attention above 1 on a source token."
    )
    stepwise_penalty: bool = Field(
        False, description="Subtract the coverage penalty before dividing by the length penalty, and not after."
    )
    block_ngrams: NonNegativeInt = Field(3, description="No run of this many tokens may repeat; 0 allows all.")
    exempt_tokens: list[str] = Field([], description="A run with one of these tokens may repeat.")
    shortest: float = Field(0.8, ge=0, description="The fewest tokens, as a multiple of the word budget.")
    longest: PositiveFloat = Field(1.2, description="The most tokens, likewise.")
    cuda_graphs: bool = Field(False, description="On a GPU, replay each step as a CUDA graph. Experimental.")
