"""Choose the topic models' words, and encode the texts that they are fitted on."""

from collections.abc import Sequence
from pathlib import Path

from topickeep.io.summaries import read_summaries
from topickeep.stages import Outputs
from topickeep.text.tokenized import Tokenized
from topickeep.topics.vocabulary import learn, save_vocabulary


def run(output: Outputs, tokens: Path, min_texts: int | None, max_share: float, summaries: Sequence[Path] = ()) -> None:
    summary_texts = sorted(text for path in summaries for text in read_summaries(path).values())
    texts = learn(Tokenized.load(tokens).followed_by(summary_texts), min_texts, max_share)
    texts.save(output.texts)
    save_vocabulary(output.vocabulary, texts.vocabulary)
