"""The settings that decide ROUGE's numbers, and the presets that fill them in."""

from typing import Literal, NamedTuple

from pydantic import Field

from topickeep.core.plugins import Options
from topickeep.text.language import ENGLISH, language

MEASURES = ("rouge1", "rouge2", "rouge3", "rouge4", "rougeL", "rougeLsum", "rougeW", "rougeSU4", "rougeSU")

Program = Literal["ROUGE-1.5.5", "rouge-score"]
References = Literal["pooled", "best"]
Tokenizer = Literal["auto", "ascii", "unicode"]


class Rules(NamedTuple):
    """A preset, with any overrides applied."""

    reported: tuple[str, ...]  # the metrics that papers print under this preset
    program: Program = "ROUGE-1.5.5"  # whose stemmer, rounding and choice of the best reference
    stemming: bool = True
    references: References = "pooled"
    jackknife: bool = False
    word_limit: int | None = None
    tokenizer: Tokenizer = "auto"


PRESETS = {
    "standard": Rules(("rouge1", "rouge2", "rougeLsum", "rougeSU4")),
    "tac": Rules(("rouge2_recall", "rougeSU4_recall")),
    "multi_news": Rules(("rouge1", "rouge2", "rougeSU")),
    "rouge_score": Rules(
        ("rouge1", "rouge2", "rougeL", "rougeLsum"), "rouge-score", references="best", tokenizer="ascii"
    ),
}


class RougeSettings(Options):
    """How ROUGE is computed. An option left out follows the preset."""

    preset: Literal["standard", "tac", "multi_news", "rouge_score"] = Field(
        default="standard",
        description="Whose numbers to reproduce; standard is ROUGE-1.5.5 with stemming and pooled references.",
    )
    stemming: bool | None = Field(default=None, description="Stem words. On in every preset.")
    references: References | None = Field(
        default=None, description="Pool the counts of all references, or score against the best one."
    )
    jackknife: bool | None = Field(
        default=None, description="Average the scores got by leaving out each reference in turn."
    )
    word_limit: int | None = Field(
        default=None, gt=0, description="Score only the first so many words of each summary and reference."
    )
    tokenizer: Tokenizer | None = Field(
        default=None,
        description="ascii reads only a-z and 0-9; unicode reads any script; auto lets the references decide.",
    )

    def rules(self) -> Rules:
        overrides = {name: value for name, value in vars(self).items() if name != "preset" and value is not None}
        rules = PRESETS[self.preset]._replace(**overrides)
        # Both programs would drop the accented letters of another language, and stem the rest as English.
        return rules if language() == ENGLISH else rules._replace(tokenizer=self.tokenizer or "unicode")

    def signature(self) -> str:
        """Scores are comparable when their signatures are equal."""
        from topickeep.text.words import stemmer

        rules = self.rules()
        stem = (
            "no"
            if not rules.stemming or stemmer() is str
            else "yes"
            if language() == ENGLISH
            else f"snowball-{language()}"
        )
        return (
            f"rules:{rules.program}|tok:{rules.tokenizer}|stem:{stem}"
            f"|refs:{rules.references}|jackknife:{'yes' if rules.jackknife else 'no'}|limit:{rules.word_limit or 'no'}"
        )
