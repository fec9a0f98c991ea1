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
        ("rouge1", "rouge2", "rougeL", "rougeLsum"), program="rouge-score", references="best", tokenizer="ascii"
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
        """The preset's rules, with the options that the user has set in their place."""
        overrides = {name: value for name, value in vars(self).items() if name != "preset" and value is not None}
        if language() != ENGLISH:
            # Both programs would drop the accented letters of another language, and stem the rest as English.
            overrides.setdefault("tokenizer", "unicode")
        return PRESETS[self.preset]._replace(**overrides)

    def signature(self) -> str:
        """Scores are comparable when their signatures are equal."""
        rules = self.rules()
        parts = {
            "rules": rules.program,
            "tok": rules.tokenizer,
            "stem": _stemming_label(rules),
            "refs": rules.references,
            "jackknife": "yes" if rules.jackknife else "no",
            "limit": rules.word_limit or "no",
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items())


def _stemming_label(rules: Rules) -> str:
    from topickeep.text.words import stemmer

    if not rules.stemming:
        return "no"
    if stemmer() is str:  # Snowball has no stemmer for this language.
        return "no"
    if language() == ENGLISH:
        return "yes"
    return f"snowball-{language()}"
