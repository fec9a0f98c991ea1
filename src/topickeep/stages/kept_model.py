"""Fit the topic models behind `topics_kept`, on the sources without their junk."""

from pathlib import Path

from topickeep.stages import Outputs
from topickeep.text.content import Content
from topickeep.text.junk import Junk
from topickeep.text.tokenized import Tokenized
from topickeep.topics.kept.scoring import fit


def run(output: Outputs, tokens: Path, junk: Path, seeds: list[int], min_texts: int | None) -> None:
    content = Content(Tokenized.load(tokens), Junk.load(junk))
    fit(content, seeds, min_texts).save(output.models, output.vocabulary)
