"""The sections of a study that are not plug-ins."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, PositiveInt, field_validator

from topickeep.core import plugins
from topickeep.core.plugins import Options, UserPath
from topickeep.metrics import Metric
from topickeep.metrics.bertscore import BertScore
from topickeep.metrics.content_kept import ContentKept
from topickeep.metrics.content_kept.with_synonyms import WithSynonyms
from topickeep.metrics.facts_kept import FactsKept
from topickeep.metrics.faithfulness import Faithfulness
from topickeep.metrics.judge import Judge
from topickeep.metrics.rouge import Rouge

ENGINES = "topics.engines"


class Topics(Options):
    counts: list[Annotated[int, Field(ge=2, le=500)]] = Field(
        [5, 10, 15, 20, 25, 30], min_length=1, description="The values of K to try."
    )
    fit_on: Literal["sources", "all"] = Field(
        "sources",
        description="`all` adds gold and the systems' summaries, as the paper does, so that systems interact.",
    )
    engine: str = Field("cvb0", description="How LDA is fitted: `cvb0` or `gensim`.")
    seeds: list[Annotated[int, Field(ge=0, lt=2**32)]] | Annotated[int, Field(ge=1, le=200)] = Field(
        12, description="The seeds of the chosen K, or how many, counted from 0. Scores are means over them."
    )
    sweep_seeds: PositiveInt = Field(3, description="How many of those seeds every K gets.")
    alpha: float = Field(0.1, ge=1e-4, le=100, description="The prior on each topic in a text.")
    other_alphas: list[Annotated[float, Field(ge=1e-4, le=100)]] = Field(
        [0.01, 1.0], description="Further priors for the robustness table, each fitted once for every K."
    )
    eta: float = Field(0.1, ge=1e-4, le=100, description="The prior on each word in a topic.")
    sweeps: PositiveInt | None = Field(None, description="Passes over the texts: 40 for cvb0 and 10 for gensim.")
    min_texts: PositiveInt | None = Field(None, description="Drop words in fewer texts: 5, or less in a small corpus.")
    max_share: float = Field(0.5, gt=0, le=1, description="Drop words in more than this share of the texts.")
    coherence_words: int = Field(
        20, ge=2, le=100, description="The top words of a topic that coherence is measured on."
    )

    @field_validator("engine")
    @classmethod
    def _known_engine(cls, name: str) -> str:
        if name not in plugins.modules_in(ENGINES):
            raise ValueError(f"it must be one of {', '.join(plugins.modules_in(ENGINES))}")
        return name

    def engine_module(self) -> str:
        return f"topickeep.{ENGINES}.{self.engine}"

    def engine_declares(self, constant: str) -> Any:
        return plugins.declared(f"{ENGINES}.{self.engine}", constant)

    def passes(self) -> int:
        return self.sweeps or int(self.engine_declares("SWEEPS"))

    def further_alphas(self) -> list[float]:
        return sorted(set(self.other_alphas) - {self.alpha})

    def seed_list(self) -> list[int]:
        return list(range(self.seeds) if isinstance(self.seeds, int) else dict.fromkeys(self.seeds))


class Site(Options):
    """A SLURM cluster. What is not set here is left to the site's own profile."""

    account: str | None = Field(None, description="The account to charge.")
    partition: str | None = Field(None, description="The partition for CPU jobs. By default, the cluster's own.")
    qos: str | None = Field(None, description="The quality of service for CPU jobs.")
    constraint: str | None = Field(None, description="The node features for CPU jobs, as for `sbatch --constraint`.")
    extra: str | None = Field(None, description="Further options of `sbatch` for CPU jobs, such as `--nice=100`.")
    gpu_partition: str | None = Field(None, description="The partition for GPU jobs. By default, `partition`.")
    gpu_qos: str | None = Field(None, description='The same for GPU jobs. By default `qos`; "" sets none.')
    gpu_constraint: str | None = Field(None, description='Likewise. By default `constraint`; "" sets none.')
    gpu_extra: str | None = Field(None, description='Likewise. By default `extra`; "" sets none.')
    gpu: str = Field(
        "v100",
        pattern=r"^[^\s:,]+$",
        description="The type of GPU to ask for. `any` names no type; `none` uses CPUs only.",
    )
    minutes: PositiveInt = Field(1440, description="The longest time limit that a job may ask for.")
    login_seconds: NonNegativeFloat = Field(
        5, description="A step that should take less than this runs on the login node. 0 leaves only downloads there."
    )


class Resources(Options):
    spacy_model: UserPath | None = Field(
        None, description="The folder of spaCy's en_core_web_sm. By default it is fetched."
    )
    wordnet: UserPath | None = Field(
        None, description="NLTK's corpora/wordnet folder, unzipped. By default it is fetched."
    )


class Sections(Options):
    results: UserPath = Field(Path("results"), description="The folder for readable results.")
    store: UserPath = Field(Path("store"), description="The folder for cached work. Studies may share it.")
    datasets: dict[str, Any] = Field(min_length=1, description="Each dataset's name and settings.")
    systems: dict[str, Any] | None = Field(description="Each system's label and options.")
    topics: Topics = Field(default_factory=Topics)
    metrics: list[str] | None = Field(
        None,
        description=(
            "Scores besides the topic scores, `content_kept`, length, copy rate and coverage, by name or as"
            " `module:Class`. By default, the ROUGE preset's."
        ),
    )
    rank_by: str = Field("topics_kept", description="The metric that orders the results: any that has a direction.")
    rouge: Rouge = Field(default_factory=Rouge)
    content_kept: WithSynonyms = Field(default_factory=WithSynonyms)
    faithfulness: Faithfulness | None = Field(None, description="Its settings. Giving them asks for the metric.")
    facts_kept: FactsKept | None = Field(None, description="Likewise.")
    bertscore: BertScore | None = Field(None, description="Likewise.")
    judge: Judge | None = Field(None, description="Likewise.")
    resources: Resources = Field(default_factory=Resources)
    cluster: Site = Field(default_factory=Site)
    rules: list[UserPath] = Field([], description="Files with Snakemake rules of your own, to add to the workflow.")

    def optional_metrics(self) -> list[Metric]:
        """Those that have settings here, but that a study need not have."""
        return [metric for metric in (self.faithfulness, self.facts_kept, self.bertscore, self.judge) if metric]

    def configured_metrics(self) -> dict[type[Metric], Metric]:
        configured = {type(metric): metric for metric in [self.rouge, *self.optional_metrics()]}
        if self.content_kept.embeddings:
            configured[ContentKept] = self.content_kept
        return configured
