"""What does guided's editing cost in ROUGE, and how much of the sources do summarizers leave out?"""

from common import row

from guided import annotated_from_command_line, summaries

from topickeep.rouge.scoring import score
from topickeep.rouge.settings import RougeSettings
from topickeep.summarizers.guided import Guided
from topickeep.text.budget import count_words
from topickeep.text.junk import LeftOut


def main() -> None:
    clusters = annotated_from_command_line(__doc__)
    references = [cluster.references for cluster in clusters]
    row(f"{len(clusters)} clusters", "budget", "ROUGE-1", "ROUGE-2", "words")
    for budget in 100, 250:
        for name, system in ("as published", Guided(as_published=True)), ("default", Guided()):
            texts = summaries(system, clusters, budget)
            scores = score(texts, references, ["rouge1", "rouge2"], RougeSettings())
            rouge = [f"{100 * scores[measure].mean():.1f}" for measure in ("rouge1", "rouge2")]
            row(name, budget, *rouge, round(sum(map(count_words, texts)) / len(texts)))

    left_out = LeftOut.of(clusters)
    source_words = sum(count_words(text) for cluster in clusters for text in cluster.documents)
    kept_words = sum(count_words(text) for cluster in clusters for text in left_out.documents(cluster))
    print(f"Left out: {1 - kept_words / source_words:.1%} of the sources' words")


if __name__ == "__main__":
    main()
