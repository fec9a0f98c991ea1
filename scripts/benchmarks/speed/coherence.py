"""UMass, C_v and NPMI for a sweep over six Ks, beside gensim's CoherenceModel, on one core."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from common import load, timed
from speed import Row

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from studies import TEST

from topickeep.topics.coherence import coherence
from topickeep.topics.engines import cvb0
from topickeep.topics.models import top_words
from topickeep.topics.vocabulary import learn


def rows(data: Path, work: Path) -> Iterator[Row]:
    texts = learn([text for cluster in load(data / TEST) for text in cluster.documents])
    sweep = [top_words(cvb0.fit(texts.counts(), k, 0.1, 0.1, 0, 40), 20) for k in range(5, 35, 5)]
    names = np.array(texts.vocabulary)
    lists = [names[text].tolist() for text in np.split(texts.tokens, texts.starts[1:-1]) if len(text)]
    dictionary = Dictionary(lists)
    corpus = list(map(dictionary.doc2bow, lists))

    def peer(topics: np.ndarray) -> None:
        for measure in "u_mass", "c_v", "c_npmi":
            given = {"corpus": corpus} if measure == "u_mass" else {"texts": lists}
            words = names[topics].tolist()
            CoherenceModel(topics=words, dictionary=dictionary, coherence=measure, processes=1, **given).get_coherence()

    coherence(texts, sweep[0])  # compiled once for each installation
    ours, theirs = (timed(job, np.concatenate(sweep))[0] for job in (partial(coherence, texts), peer))
    yield Row("Three coherence measures, six Ks", "5,622 cut", ours, peer="gensim, all at once", peer_warm=theirs)
