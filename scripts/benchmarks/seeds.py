"""How well each summary's KL agrees between two runs of one study with different seeds."""

import argparse
from pathlib import Path

from common import row

import pandas as pd

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path, nargs=2, help="each run's scores.parquet")
    first_file, second_file = parser.parse_args().scores
    first_run = pd.read_parquet(first_file).query("metric == 'kl'")
    second_run = pd.read_parquet(second_file).query("metric == 'kl'")
    both_runs = first_run.merge(second_run, on=["system", "id"], suffixes=("_first", "_second"))
    row("System", "Spearman")
    for system, pairs in both_runs.groupby("system"):
        spearman = pairs.value_first.corr(pairs.value_second, method="spearman")
        row(system, f"{spearman:.3f}")
