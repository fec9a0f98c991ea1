"""A methods paragraph, filled in from the settings and versions that were used."""

from typing import Any

from topickeep.analysis.stats import DRAWS
from topickeep.report.overview import Results

ENGINES = {
    "cvb0": "collapsed variational Bayes (CVB0; Asuncion et al., 2009)",
    "gensim": "gensim's online variational Bayes",
}


def paragraph(results: Results, about: dict[str, Any]) -> str:
    topics, board = about["topics"], results["leaderboard"]
    audit = results["audit"].query("system == 'sources'").set_index("item")
    known, sweep = audit.loc["content words in the vocabulary"], results["coherence"]
    fitted = (
        "source documents" if topics["fit_on"] == "sources" else "source documents, references and system summaries"
    )
    tried = ", ".join(map(str, sweep.topics.unique()))
    choice = (
        "fixed in advance"
        if about["fixed_topics"]
        else f"chosen from {tried} by mean C_v over {sweep.seed.nunique()} seeds"
    )
    signatures = (
        board[board.metric.isin([*about["metrics"], "content_kept"]) & (board.system != "gold")]
        .groupby("signature", sort=False)
        .metric.unique()
    )
    sentences = [
        (
            f"We measured topic preservation following Sim et al. (2022) on {board.n.max():,} clusters of"
            f" {about['dataset']}, with a budget of {about['words']} words for the summaries that we generated."
        ),
        (
            f"We removed markup, skipped {audit['count']['empty clusters']:,} empty clusters, and"
            f" {'dropped' if about['dropped'] else 'flagged but kept'} {audit['count']['boilerplate documents']:,}"
            f" boilerplate and {audit['count']['duplicate documents']:,} duplicate documents."
        ),
        f"The systems were {'; '.join(f'{label} ({options})' for label, options in about['systems'].items())}.",
        (
            f"We fitted LDA to the {fitted} by {topics['sweeps']} passes of {ENGINES[topics['engine']]}, with "
            f"α = {topics['alpha']:g}, η = {topics['eta']:g} and K = {len(results['topics'])} topics, {choice}."
        ),
        f"Its vocabulary covers {known['count'] / known.total:.1%} of the sources' content words.",
        (
            "We report KL(sources ‖ summary) in nats, from the mean of a cluster's document vectors to the summary's"
            f" vector, averaged over {topics['seeds']} seeds; the same after cutting summaries to"
            f" {about['equal_words']} words, leaving out shorter ones; and the same for random sentences of each"
            " summary's length."
        ),
        f"Intervals are 95% percentiles of {DRAWS:,} bootstrap draws of clusters and seeds.",
        (
            "Systems were compared by paired t-tests with clusters and seeds as random effects, with Holm's correction"
            " over all pairs for each metric."
        ),
        *(f"The signature of {', '.join(metrics)} is {signature}." for signature, metrics in signatures.items()),
        f"We used {', '.join(f'{name} {version}' for name, version in about['versions'].items())}.",
    ]
    return " ".join(sentences)
