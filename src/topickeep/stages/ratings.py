"""People's ratings of the systems' summaries, as scores."""

from pathlib import Path

from topickeep.core.records import Measure
from topickeep.io.clusters import read_ids, read_roster
from topickeep.io.files.decoding import decoding_as
from topickeep.io.ratings import read_ratings
from topickeep.io.scores import Score, Scores, write_scores
from topickeep.stages import Outputs
from topickeep.text.language import language

SIGNATURE = "rated:by-people|raters:mean"


def run(output: Outputs, clusters: Path, roster: Path, file: Path, systems: list[str], encoding: str | None) -> None:
    with decoding_as(encoding, language()):
        ratings = read_ratings(file, systems, {listing.id for listing in read_roster(roster)})
    ids = read_ids(clusters)
    scores: Scores = {system: {} for system in systems}
    for (system, metric), by_id in ratings.items():
        in_order = {cluster_id: by_id[cluster_id] for cluster_id in ids if cluster_id in by_id}
        scores[system][metric] = Score.of(in_order, SIGNATURE, Measure(metric, higher_is_better=True))
    write_scores(output.scores, scores)
