import os
import random
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import yaml
from scipy.linalg import block_diag
from studies import summaries_by

from topickeep.core.errors import InputError
from topickeep.core.records import Annotation, Cluster, Entity, Sentence
from topickeep.summarizers.summpip import SummPip, pipeline
from topickeep.summarizers.summpip.checked.writing import Writer
from topickeep.summarizers.summpip.detokenizing import spell, tidy
from topickeep.summarizers.summpip.grouping import partition, spectrum
from topickeep.summarizers.summpip.keyphrases import keyphrases, reranked_cost, word_scores
from topickeep.summarizers.summpip.path_search import cheapest_paths, is_valid
from topickeep.summarizers.summpip.sentence_graph import Linker
from topickeep.summarizers.summpip.word_graph import END, START, Token, WordGraph
from topickeep.summarizers.summpip.word_vectors import Corpus, WordVectors, from_file
from topickeep.text.budget import count_words
from topickeep.text.junk import LeftOut
from topickeep.text.quotable import quotable

TAGS = {
    "VBD": "attacked hit fell rose was flooded",
    "DT": "the a",
    "IN": "on in",
    "JJ": "heavy old",
    ".": ".",
    ",": ",",
}
TAG = {word: tag for tag, words in TAGS.items() for word in words.split()}


def sentence(text, *entities):
    """From words between spaces. A word is a noun unless TAGS has it."""
    words = text.split()
    spaces = [following not in ".," for following in words[1:]] + [False]
    lemmas = [{"attacked": "attack", "was": "be"}.get(word, word.lower()) for word in words]
    tags = [TAG.get(word.lower(), "NN") for word in words]
    text = "".join(word + " " * space for word, space in zip(words, spaces, strict=True))
    return Sentence(text, words, spaces, lemmas, tags, [Entity(*entity) for entity in entities], [], [])


def word_graph(*texts):
    return WordGraph(list(map(sentence, texts)))


def linker(word_similarity=0.65, sentence_similarity=1, **vectors):
    known = WordVectors(vectors, np.array([*vectors.values()], float).reshape(-1, 2))
    derived = {"attack": ["attack", "attacker"], "be": ["being"]}
    return Linker(known, lambda verb: derived.get(verb, []), word_similarity, sentence_similarity)


def links(linker, *sentences, places=None):
    sentences = [sentence(item) if isinstance(item, str) else item for item in sentences]
    graph = linker.graph(sentences, places or [(0, number) for number in range(len(sentences))])
    assert (graph == graph.T).all()
    return [tuple(pair) for pair in np.argwhere(np.triu(graph)).tolist()]


class TestLinks:
    def test_a_verb_links_to_its_noun_in_the_next_sentence_only(self):
        assert links(linker(), "Rebels attacked", "The attacker fell", "The attack") == [(0, 1)]
        assert not links(linker(), "The attacker fell", "Rebels attacked")
        assert not links(linker(), "It was", "The being")

    def test_a_noun_near_the_derived_noun_will_do(self):
        vectors = {"attack": [1, 0], "assault": [0.8, 0.6]}
        assert links(linker(0.79, **vectors), "Rebels attacked", "The assault")
        assert not links(linker(0.81, **vectors), "Rebels attacked", "The assault")

    def test_a_marker_links_to_the_sentence_before_within_a_document(self):
        assert links(linker(), "Rain fell", "However , roads", "Butter rose", "In addition") == [(0, 1), (2, 3)]
        assert not links(linker(), "Rain fell", "However , roads", places=[(0, 0), (1, 1)])

    def test_an_entity_links_by_its_words_and_type(self):
        mentions = [("Jordan rose", "GPE"), ("Jordan fell", "PERSON"), ("JORDAN hit", "GPE"), ("Peru fell", "GPE")]
        assert links(linker(), *(sentence(text, (0, 1, label)) for text, label in mentions)) == [(0, 2)]

    def test_similar_sentences_link_by_their_content_words(self):
        vectors = {"rain": [1, 0], "dam": [0, 1], "the": [0, 9]}  # (½, ½) is at cosine 0.707 to (1, 0)
        assert links(linker(1, 0.70, **vectors), "rain dam", "unknown", "the rain") == [(0, 2)]
        assert not links(linker(1, 0.71, **vectors), "rain dam", "unknown", "the rain")


class TestVectors:
    corpus = Corpus([Cluster("c", [], annotation=Annotation([[sentence("Rain hit the dam")]]))])

    def test_whitening_parts_vectors_that_are_nearly_parallel(self):
        found = WordVectors("abcd", np.array([[103, 50], [97, 50], [100, 51], [100, 49.0]])).whitened().matrix
        assert found @ found[0] == pytest.approx([1, -1, 0, 0])

    @pytest.mark.parametrize("header", ["", "4 2\n"])
    def test_a_users_file_gives_the_vectors_of_the_corpus(self, tmp_path, header):
        (path := tmp_path / "vectors.txt").write_text(header + "Rain 1 2\nrain 0 0\nvote 3 4\ndam 5 6\n")
        assert from_file(path, self.corpus).of(["rain", "vote", "dam"]).tolist() == [[1, 2], [5, 6]]

    @pytest.mark.parametrize("text", ["", "these are not numbers\n", "9 2\nrain 1 2\n", "vote 1 2\n", "rain nan 1\n"])
    def test_a_useless_file_is_named(self, tmp_path, text):
        (path := tmp_path / "vectors.txt").write_text(text)
        with pytest.raises(InputError, match=r"vectors\.txt: "):
            from_file(path, self.corpus)

    def test_training_does_not_depend_on_the_hash_seed(self):
        code = (
            "from topickeep.summarizers.summpip.word_vectors import word2vec\n"
            "found = word2vec([[f'w{n * m % 211}' for m in range(9)] for n in range(300)], 1).whitened()\n"
            "print(found.rows, found.matrix.tolist())"
        )
        runs = [os.environ | {"PYTHONHASHSEED": seed} for seed in "12"]
        assert len({subprocess.check_output([sys.executable, "-c", code], env=env) for env in runs}) == 1


class TestClustering:
    def test_the_laplacian_is_regularised_by_the_mean_degree(self):
        # Degrees 1, 2, 1 and τ = 4/3 give both links one weight, so the first eigenvector is a path's: (1, √2, 1) / 2.
        first = spectrum(nx.to_numpy_array(nx.path_graph(3), dtype=bool))[:, 0]
        assert abs(first) == pytest.approx([0.5, 0.5**0.5, 0.5])

    def test_it_cuts_the_bridge_and_spends_no_cluster_on_strays(self):
        graph = block_diag(nx.to_numpy_array(nx.barbell_graph(4, 0)), 0, 0).astype(bool)
        found = [[index for index in members if index < 8] for members in partition(spectrum(graph), 2)]
        assert found == [[0, 1, 2, 3], [4, 5, 6, 7]]

    def test_there_are_never_more_clusters_than_sentences(self):
        assert partition(spectrum(np.zeros((2, 2), bool)), 9) == [[0], [1]]


class TestWordGraph:
    @staticmethod
    def shared(*texts):
        """The positions of two sentences' words that share a node."""
        first, second = (route[1:-1] for route in word_graph(*texts).routes)
        return [(first.index(node), position) for position, node in enumerate(second) if node in first]

    def test_content_words_merge_whatever_their_case(self):
        assert self.shared("Rain hit Rome", "Rome fell in rain") == [(2, 0), (0, 3)]

    def test_a_repeated_word_goes_where_its_neighbours_match(self):
        assert self.shared("dam hit dam wall", "old dam wall") == [(2, 1), (3, 2)]

    def test_a_stop_word_needs_a_matching_content_word_beside_it(self):
        assert self.shared("rain on the dam", "snow on the dam") == [(2, 2), (3, 3)]

    def test_punctuation_needs_two_matching_neighbours(self):
        assert self.shared("rain , snow", "rain , hail") == [(0, 0)]
        assert self.shared("rain , snow", "rain , snow") == [(0, 0), (1, 1), (2, 2)]

    def test_an_edges_cost(self):
        graph = word_graph("rain fell", "rain storm fell", "fell rain")
        _, rain, storm, fell, _ = graph.routes[1]
        assert graph.costs[rain, fell] == pytest.approx((3 + 3) / (3 * 3 * (1 + 1 / 2)))
        assert graph.costs[rain, storm] == pytest.approx((3 + 1) / (3 * 1 * 1))


FLOOD = "Heavy rain flooded the old town on Monday .", "Rain flooded the old town in Peru , Lima ."


class TestSearch:
    @staticmethod
    def texts(graph, shared_words, steps=1000):
        return {spell(graph, path) for _, path in cheapest_paths(graph, shared_words, steps)}

    def test_it_finds_every_path_without_loops_in_order_of_cost(self):
        graph = word_graph(*FLOOD, "The town was old in the rain on Monday .")
        paths = nx.all_simple_paths(nx.DiGraph(list(graph.costs)), START, END)
        expected = sorted(sum(graph.costs[edge] for edge in pairwise(path)) for path in paths)
        assert [cost for cost, _ in cheapest_paths(graph, None, 10_000)] == pytest.approx(expected)

    def test_it_stops_when_its_steps_are_spent(self):
        assert [len(self.texts(word_graph(*FLOOD), None, steps)) for steps in (5, 1000)] == [0, 4]

    def test_a_path_changes_sentence_only_after_shared_words(self):
        graph = word_graph("rain hit old Rome hard", "snow hit old Rome twice")
        assert [len(self.texts(graph, shared)) for shared in (3, 4)] == [4, 2]

    def test_a_path_does_not_leave_an_object_as_a_subject(self):
        graph = word_graph("rain hit old Rome", "old Rome fell")
        assert self.texts(graph, None) - self.texts(graph, 2) == {"rain hit old Rome fell", "old Rome"}

    @pytest.mark.parametrize(
        ("text", "valid"),
        [
            ("rain ( hail ) fell", True),
            ("rain fell .", False),
            ("heavy old rain", False),
            ("rain ) hail ( fell", False),
            ('" heavy rain fell', False),
        ],
    )
    def test_a_valid_path_has_enough_words_a_verb_and_paired_marks(self, text, valid):
        graph = word_graph(text)
        assert is_valid(graph, graph.routes[0], 3) == valid


class TestKeyphrases:
    def test_words_are_scored_by_textrank(self):
        # rain = 0.15 + 0.85 × 2 dam, and dam = town = 0.15 + 0.85 × rain / 2
        rain, dam, town = (Token(word, "NN") for word in ("rain", "dam", "town"))
        scores = word_scores([[rain, Token("hit", "VBD"), dam], [rain, town]])
        assert scores == pytest.approx({rain: 54 / 37, dam: 57 / 74, town: 57 / 74}, abs=1e-5)

    def test_phrases_and_the_reranked_cost(self):
        graph = word_graph("heavy rain hit Rome", "rain fell")  # by symmetry, each word scores 1
        phrases = keyphrases(graph)
        found = {" ".join(token.word for token in phrase): score for phrase, score in phrases.items()}
        assert found == pytest.approx({"heavy rain": 2 / 3, "rome": 1 / 2})
        assert reranked_cost(graph, 13, graph.routes[0], phrases) == pytest.approx(13 / (4 * (1 + 2 / 3 + 1 / 2)))
        assert reranked_cost(graph, 13, graph.routes[1], phrases) == pytest.approx(13 / 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('rome ( ap ) said " no , " at 8: 30 , for $ 5 or 2 % .', 'Rome (ap) said "no," at 8:30, for $5 or 2%.'),
        ("we ' ll see it does n't fit the dam 's wall", "We'll see it doesn't fit the dam's wall"),
        ('" she calls it her " passion " and " legacy. " "', 'She calls it her "passion" and "legacy."'),
        ('It is over," he said.', '"It is over," he said.'),
        ("He said, “it is (almost over.", "He said, “it is (almost over.)”"),
        ('“it is over," he said.', '"It is over," he said.'),
        ("► iPhones fell .5 points.", "iPhones fell .5 points."),
    ],
)
def test_a_line_reads_as_normal_text(text, expected):
    assert tidy(text) == expected


class TestPipeline:
    @staticmethod
    def summary(texts, budget=50, **options):
        return pipeline.summarize([list(map(sentence, texts))], budget, linker(), SummPip(**options))

    def test_the_papers_fusion_makes_a_cluster_into_a_new_sentence(self):
        assert self.summary(FLOOD, clusters=1, fusion="unchecked") == "Heavy rain flooded the old town in Peru, Lima."

    @pytest.mark.parametrize("fusion", ["checked", "unchecked"])
    def test_a_cluster_that_cannot_be_fused_gives_its_most_central_sentence(self, fusion):
        assert self.summary(["Rain .", "Rain , dam .", "Dam ."], clusters=1, fusion=fusion) == "Rain, dam."

    def test_more_clusters_than_sentences_give_them_all_in_source_order(self):
        assert self.summary(["Rain fell .", "Roads fell .", "Dams ."], clusters=9) == "Rain fell.\nRoads fell.\nDams."

    def test_thousands_of_sentences_fill_the_budget(self):
        rng, nouns = random.Random(0), [f"noun{number}" for number in range(300)]
        texts = (" ".join([*rng.choices(nouns, k=5), "hit", *rng.choices(nouns, k=5), "."]) for _ in range(5000))
        sentences = [sentence(text, (0, 1, "ORG")) for text in texts]
        assert 200 <= count_words(pipeline.summarize([sentences], 250, linker(), SummPip())) <= 250

    def test_the_number_of_clusters_follows_the_budget_unless_it_is_set(self, language, clusters):
        work = language.workload(SummPip(), clusters[:1], 30)

        def lines(words, **options):
            return (summaries_by(SummPip(**options), replace(work, words=words)))["s0"].count("\n") + 1

        assert lines(100, clusters=2) == 2 < lines(60) < lines(100)


# Pairs that share a few words, where the cheapest path from one into the other states what neither does.
TRAPS = {
    "annex for a record $85 million": (
        "The city art museum near the old river bridge sold its small annex for a record $5 million.",
        "A tower went for a record $85 million in cash to a pension fund, according to county land records.",
    ),
    "pilot of a cargo flight was hit": (
        "A cargo flight was hit by a toy drone on its final approach to the city airport on Sunday.",
        "According to an air safety inspector in Oslo, the veteran pilot of a cargo flight was unhurt.",
    ),
    "from the border post near the old stone bridge": (
        "They left, avoiding the border post near the old stone bridge over the mountain river.",
        "Hundreds of tired farm workers and school children crossed the valley from the border post.",
    ),
}


class TestChecked:
    @staticmethod
    def summary(language, *documents, budget=100, **options):
        annotated = language.annotator.texts(documents, parse=False)
        return pipeline.summarize(annotated, budget, linker(), SummPip(**options))

    @staticmethod
    def last_sentence(language, document):
        """As it reads when it is the summary's only line."""
        (sentences,) = language.annotator.texts([document], parse=False)
        writer = Writer(sentences, [(0, number) for number in range(len(sentences))], fuses=True)
        return writer.summary([writer.line((len(sentences) - 1,))], 60)

    @pytest.mark.parametrize(("falsehood", "sources"), TRAPS.items(), ids=TRAPS)
    def test_sentences_that_only_share_words_are_not_spliced(self, language, falsehood, sources):
        assert falsehood in self.summary(language, *sources, clusters=1, fusion="unchecked")
        assert self.summary(language, *sources, clusters=1) in sources

    @pytest.mark.parametrize(
        ("earlier", "plain", "fused"),
        [
            (
                "The dam is safe, said Maria Olsen, an engineer at the ministry.",
                "Olsen said that the repairs will not cost $5 million.",
                "Maria Olsen, an engineer at the ministry, said that the repairs will not cost $5 million.",
            ),
            (
                "Former mayor Peter Walsh opened the fair.",
                "The crowd was larger than ever before, Walsh said.",
                "The crowd was larger than ever before, former mayor Peter Walsh said.",
            ),
            (
                "Peter Walsh, 61, opened the fair.",
                "Walsh's speech went on for most of an hour.",
                "Peter Walsh's speech went on for most of an hour.",
            ),
            (
                "A passenger ferry ran aground.",
                "Tugs pulled the ferry into the harbour at dawn.",
                "Tugs pulled the passenger ferry into the harbour at dawn.",
            ),
        ],
    )
    def test_another_sentence_says_who_or_what_is_meant(self, language, earlier, plain, fused):
        assert self.last_sentence(language, f"{earlier} {plain}") == fused

    @pytest.mark.parametrize(
        ("earlier", "plain"),
        [
            ("Maria Olsen met Peter Olsen.", "Olsen said that the repairs will be finished soon."),
            ("President Olsen spoke. Maria Olsen listened.", "Olsen said that the repairs will be finished soon."),
            ("The mayor came with his son, Peter Olsen.", "Olsen said that the repairs will be finished soon."),
            ("Maria Olsen resigned.", '"Nobody has heard what Olsen said about the dam," a clerk wrote.'),
            ("A passenger ferry sank. Another ferry came.", "Tugs pulled the ferry into the harbour at dawn."),
            ("A passenger ferry hit a car ferry.", "Tugs pulled the ferry into the harbour at dawn."),
            ("Church President Joseph F. Lee spoke in 1904.", "In 1840 Joseph Lee founded the church in the valley."),
            ("The Associated Press stayed away.", "The app is meant to help the press and the public."),
            ("The resort had the appearance of a ghost town.", "Police closed the town's ski lifts for the week."),
            ("The resort looked like a ghost town.", "Police said that the town was closed for the week."),
            ("We met Peter and Maria Olsen.", "Olsen said that the repairs will be finished soon."),
            ("All hope for a healthy baby.", "Stress can slow the growth that the baby needs."),
        ],
    )
    def test_where_it_is_unclear_who_or_what_is_meant_the_sentence_stands(self, language, earlier, plain):
        assert self.last_sentence(language, f"{earlier} {plain}") == plain

    @pytest.mark.parametrize("title", ["mr.", "dr.", "rep."])
    def test_no_second_title_follows_a_title(self, language, title):
        text = f"Former mayor peter walsh opened the fair. The crowd was larger than ever before, {title} walsh said."
        assert self.last_sentence(language, text).endswith(f"before, {title} peter walsh said.")

    def test_a_byline_is_no_title(self, language):
        text = "Lucy Bell mayor Peter Walsh opened the fair. The crowd was larger than ever before, Walsh said."
        ((byline, plain),) = language.annotator.texts([text], parse=False)
        byline = byline._replace(entities=[Entity(3, 5, "PERSON")])
        writer = Writer([byline, plain], [(0, 0), (0, 1)], fuses=True)
        assert writer.summary([writer.line((1,))], 60).endswith("before, Peter Walsh said.")

    STORY = (
        "Olsen said that the repairs will be finished before the winter. "
        "Olsen has asked the banks for a loan to pay the builders. "
        "The dam is safe for now, said Maria Olsen, an engineer at the ministry."
    )

    def test_a_person_is_introduced_once_and_only_if_fusion_is_on(self, language):
        first, second, _ = self.summary(language, self.STORY).split("\n")
        assert first.startswith("Maria Olsen, an engineer at the ministry, said")
        assert second.startswith("Olsen has")
        assert all(line in self.STORY for line in self.summary(language, self.STORY, fused_sentences=1).split("\n"))

    def test_fusion_never_passes_the_budget(self, language):
        (sentences,) = language.annotator.texts([self.STORY], parse=False)
        for budget in range(1, 50):
            assert 0 < count_words(pipeline.summarize([sentences], budget, linker(), SummPip())) <= budget

    def test_it_opens_on_a_sentence_that_needs_no_other_and_leaves_out_scraps_and_repeats(self, language):
        leaning = "He was taken to a hospital by a passing driver."
        opening = "A cyclist was hurt in a crash on the coast road."
        repeat = "On the coast road, a cyclist was hurt in a crash."
        lines = self.summary(language, f"{leaning} Not really.", opening, repeat, budget=36).split("\n")
        assert lines in ([opening, leaning], [repeat, leaning])

    def test_datelines_credits_and_stale_facts_are_left_out(self, language):
        documents = [
            "LEEDS, England (AP) — Tom Hale, a boy from Leeds, was found safe on Monday.",
            "Tom Hale, a boy from Leeds, is still missing. The school has stayed open all week.",
            "Photo: Jo Lee/Getty Images.",
        ]
        cluster = Cluster("c", documents)
        cluster = replace(cluster, annotation=language.annotator.cluster(cluster))
        (found,), (school,), () = quotable(cluster, LeftOut.of([cluster]), as_tokens=True)
        assert found.text == "Tom Hale, a boy from Leeds, was found safe on Monday."
        assert (found.words[:2], found.entities[0]) == (["Tom", "Hale"], (0, 2, "PERSON"))
        assert school.text == "The school has stayed open all week."

    def test_the_papers_study_uses_the_papers_fusion(self):
        study = yaml.safe_load((Path(__file__).parents[2] / "workflow/studies/paper.yaml").read_text())
        assert SummPip(**study["systems"]["summpip"]).fusion == "unchecked"
