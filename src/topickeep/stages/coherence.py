"""Score every model of the sweep from one count."""

from pathlib import Path

from topickeep.io.result_csv import write_csv
from topickeep.stages import Outputs
from topickeep.topics.models import Models
from topickeep.topics.selection import Coherence, sweep_coherence
from topickeep.topics.vocabulary import Texts


def run(output: Outputs, texts: Path, sweep: list[Path], words: int) -> None:
    rows = sweep_coherence(Texts.load(texts), [Models.load(path) for path in sweep], words)
    write_csv(output.coherence, rows, Coherence._fields)
