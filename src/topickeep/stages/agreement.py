"""How each metric agrees with the dataset's ratings."""

from pathlib import Path

from topickeep.analysis.agreement import agreement
from topickeep.io import parquet
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.stages import Outputs


def run(output: Outputs, scores: Path, metrics: Path) -> None:
    described = read_csv(metrics)
    lower_is_better = set(described.metric[described.higher_is_better.eq(False)])
    write_csv(output.agreement, agreement(parquet.read(scores).to_pandas(), lower_is_better))
