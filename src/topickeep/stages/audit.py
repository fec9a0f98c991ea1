"""What was wrong with the data, what was removed from it, and how much of it the topic model knows."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from topickeep.analysis.runs import Rows
from topickeep.core.records import Listing
from topickeep.io import parquet
from topickeep.io.clusters import read_markup, read_roster, read_sentence_counts
from topickeep.io.notes import read_notes
from topickeep.io.result_csv import write_csv
from topickeep.io.summaries import read_with_markup
from topickeep.stages import Outputs
from topickeep.text.faults import Faults, count_faults
from topickeep.text.junk import Junk

Row = tuple[str, str, int, int | None]  # whose texts, what was counted, how many, and out of how many


def run(
    output: Outputs,
    roster: Path,
    markup: Path,
    flags: Path,
    junk: Path,
    sentences: Path,
    documents: Path,
    summaries: list[Path],
    vectors: list[Path],
    systems: list[str],
    rows: Rows,
    source_notes: Path,
    system_notes: list[Path],
) -> None:
    flagged = parquet.read(flags).to_pandas()
    listings = read_roster(roster)
    counts = _how_read("sources", source_notes, len(listings))
    counts += _source_faults([listing for listing in listings if listing.in_limit], flagged)
    counts.append(_junk_sentences(Junk.load(junk), sentences))
    counts += _words("sources", [documents], read_markup(markup))
    for system, labels in rows.items():
        runs = [systems.index(label) for label in labels.values()]
        faults = count_faults([summary for run in runs for summary in read_with_markup(summaries[run])])
        counts += _how_read(system, system_notes[runs[0]], faults.summaries)
        counts += _summary_faults(system, faults)
        counts += _words(system, [vectors[run] for run in runs], faults.removed)
    write_csv(output.audit, counts, ["system", "item", "count", "total"])
    write_csv(output.flagged_documents, flagged)


def _how_read(name: str, notes: Path, record_count: int) -> list[Row]:
    return [(name, note, record_count, None) for note in read_notes(notes)]


def _source_faults(roster: list[Listing], flagged: pd.DataFrame) -> list[Row]:
    listed_documents = sum(listing.listed_documents for listing in roster)
    kept_documents = sum(listing.documents for listing in roster)
    empty_clusters = sum(not listing.documents for listing in roster)
    return [
        ("sources", "empty clusters", empty_clusters, len(roster)),
        ("sources", "empty documents", listed_documents - kept_documents, listed_documents),
        ("sources", "duplicate documents", (flagged.flag == "duplicate").sum(), kept_documents),
        ("sources", "boilerplate documents", (flagged.flag == "boilerplate").sum(), kept_documents),
        ("sources", "flagged clusters", flagged.id.nunique(), len(roster) - empty_clusters),
    ]


def _junk_sentences(junk: Junk, sentences: Path) -> Row:
    """Those outside junk documents, which have a row of their own."""
    is_counted = np.repeat(~junk.documents, read_sentence_counts(sentences))
    return "sources", "junk sentences in other documents", junk.sentences[is_counted].sum(), is_counted.sum()


def _summary_faults(system: str, faults: Faults) -> list[Row]:
    return [(system, item, count, faults.summaries) for item, count in faults.by_name().items()]


def _words(name: str, vectors: list[Path], markup: Counter[str]) -> list[Row]:
    texts = pd.concat([parquet.read(path, "known_words", "content_words").to_pandas() for path in vectors])
    rows: list[Row] = []
    if len(texts):
        rows.append((name, "content words in the vocabulary", texts.known_words.sum(), texts.content_words.sum()))
        rows.append((name, "texts with no known word", (texts.known_words == 0).sum(), len(texts)))
    return rows + [(name, f"markup removed: {token}", count, None) for token, count in markup.most_common()]
