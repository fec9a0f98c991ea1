"""UMass, C_v and NPMI for a sweep over six Ks, beside gensim's CoherenceModel, on one core."""

from collections.abc import Iterator
from pathlib import Path

from common import load, timed
from speed import Row

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from studies import TEST

from topickeep.text.tokenized import Tokenized
from topickeep.topics.coherence import coherence
from topickeep.topics.engines import cvb0
from topickeep.topics.models import top_words
from topickeep.topics.vocabulary import learn


def rows(data: Path, work: Path) -> Iterator[Row]:
    texts = learn(Tokenized.of([cluster.documents for cluster in load(data / TEST)]))
    counts = texts.counts()
    sweep = []  # for each K, topics x top words
    for topic_count in range(5, 35, 5):
        model = cvb0.fit(counts, topic_count, alpha=0.1, eta=0.1, seed=0, sweeps=40)
        sweep.append(top_words(model, 20))
    all_topics = np.concatenate(sweep)

    spellings = np.array(texts.vocabulary)
    tokens_by_text = np.split(texts.tokens, texts.starts[1:-1])
    words_by_text = [spellings[tokens].tolist() for tokens in tokens_by_text if len(tokens)]
    dictionary = Dictionary(words_by_text)
    bags = list(map(dictionary.doc2bow, words_by_text))

    def with_gensim(topics: np.ndarray) -> None:
        words = spellings[topics].tolist()
        for measure in "u_mass", "c_v", "c_npmi":
            given = {"corpus": bags} if measure == "u_mass" else {"texts": words_by_text}
            CoherenceModel(topics=words, dictionary=dictionary, coherence=measure, processes=1, **given).get_coherence()

    coherence(texts, sweep[0])  # compiled once for each installation
    our_seconds, _ = timed(coherence, texts, all_topics)
    peer_seconds, _ = timed(with_gensim, all_topics)
    job = "Three coherence measures, six Ks"
    yield Row(job, "5,622 cut", our_seconds, peer="gensim, all at once", peer_warm=peer_seconds)
