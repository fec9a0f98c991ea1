import math
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from topickeep.core.errors import InputError
from topickeep.core.records import Annotation, Cluster, Entity, Sentence
from topickeep.store import params
from topickeep.summarizers.guided import Guided, aspects, novelty
from topickeep.summarizers.guided.categories import read_categories
from topickeep.summarizers.guided.edges import Edges
from topickeep.summarizers.guided.features import Cues, mix, title_matches
from topickeep.summarizers.guided.keywords import Thesaurus, keywords
from topickeep.summarizers.guided.pipeline import open_wordnet
from topickeep.summarizers.guided.readability import stands_alone
from topickeep.summarizers.guided.signatures import Background
from topickeep.summarizers.guided.walk import walk
from topickeep.text.budget import count_words

FLOOD = "The river flooded the valley after the old dam broke."
WHEN = "The first alarm was raised on Monday at 6 a.m. by a farmer."
RESCUE = "Volunteers rescued stranded families with small boats and ropes."
BLAME = "Engineers blamed a cracked spillway for the failure of the dam."
STORY = Cluster("flood", [f"{FLOOD} {WHEN}", f"{RESCUE} {BLAME}"])


def sentence(text, lemmas=None, tag="VBD", entities=()):
    words = text.split()
    lemmas, labelled = (lemmas or text).lower().split(), [Entity(0, 1, label) for label in entities]
    return Sentence(text, words, [True] * len(words), lemmas, [tag] * len(words), labelled, [], [])


def edges(*bags):
    sets = [set(bag) for bag in bags]
    return Edges(sets, sets)


@pytest.fixture(scope="module")
def thesaurus(language):
    return Thesaurus(open_wordnet(language.wordnet), senses=1)


@pytest.fixture
def explain(language):
    def explain(words=12, cluster=STORY, options=None, **fields):
        system = Guided(**options or {})
        (made,) = system.summarize_all(language.workload(system, [replace(cluster, **fields)], words))
        return made

    return explain


def test_equation_1_starts_at_the_heaviest_sentence_and_ties_go_to_the_first():
    assert next(walk(np.array([1.0, 3, 3]), edges("a", "b", "c"), 1)) == (1, None)


def test_equations_2_and_3_weigh_each_edge_by_the_sentence_that_it_leads_to():
    # From 0: 2 x 1 shared word against 1 x 3, so alpha = 5. Then 1 has the only edge, and none leads to 3.
    steps = walk(np.array([4.0, 2, 1, 3]), edges("abc", "ax", "abcy", "z"), 1)
    assert list(steps) == [(0, None), (2, pytest.approx(3 / 5)), (1, 1), (3, None)]


def test_the_walk_passes_over_a_retelling():
    steps = walk(np.array([3.0, 2, 1]), edges("abcd", "abcxyz", "abyz"), 0.5)  # 3 of 4 words, and 2 of 4
    assert [step.node for step in steps] == [0, 2]


def test_equations_4_and_5_compare_a_terms_share_with_the_clusters(tmp_path):
    texts = "dam dam dam city", "city city vote vote vote vote vote vote"
    clusters = [Cluster(text, [], annotation=Annotation([[sentence(text)]])) for text in texts]
    Background.count(clusters).save(tmp_path)
    # The cluster has a third of all terms, all of "dam" and a third of "city".
    signature = Background.load(tmp_path).signature(Counter(dam=3, citi=1))
    assert signature == pytest.approx({"dam": math.log(1 + 3) * math.log(4), "citi": math.log(1 + 1) * math.log(2)})


def test_a_lone_clusters_signature_follows_its_counts():
    own = Counter(dam=3, citi=1)
    assert Background(own).signature(own) == pytest.approx({"dam": math.log(2) * math.log(4), "citi": math.log(2) ** 2})


def test_keywords_are_stems_of_lemmas_without_stop_words():
    assert keywords(sentence("The storms struck and caused it", "the storm strike and cause it")) == [
        "storm",
        "strike",
        "caus",
    ]


def test_an_edge_counts_synonyms_but_not_those_of_names(thesaurus):
    sentences = [sentence("car crash", tag="NN"), sentence("automobile crash road", tag="NN")]
    stems = [set(keywords(one)) for one in sentences]
    assert Edges(stems, [stems[0] | thesaurus.expand(sentences[0]), stems[1]]).similarity(0)[1] == 2
    assert not thesaurus.expand(sentence("Bush", tag="NNP"))


def test_what_happened_expands_as_in_the_paper(thesaurus):
    aspect = aspects.expand("what", "What happened?", thesaurus)
    assert aspect.stems >= {"happen", "occur", "pass"}
    assert aspect.phrases >= {"fall out", "come about", "take place"}


def test_aspects_match_words_phrases_and_entity_types(thesaurus):
    asked = [
        aspects.expand("", text, thesaurus) for text in ("What happened?", "When was it?", "Who was killed?", "Who?")
    ]
    sentences = [
        sentence("It took place Monday", "it take place monday", entities=["DATE"]),
        sentence("Ann saw it happen and occur", entities=["PERSON"]),
        sentence("Two were killed"),
    ]
    found = aspects.match(asked, sentences, [set(keywords(one)) for one in sentences])
    assert found.words == pytest.approx(np.array([[1 / 2, 0, 0, 0], [2 / 3, 0, 0, 0], [0, 0, 1 / 2, 0]]))
    assert found.entities.tolist() == [[0, 1, 0, 0], [0, 0, 1, 1], [0, 0, 0, 0]]
    assert found.covered.tolist() == [[1, 1, 0, 0], [1, 0, 0, 1], [0, 0, 1, 0]]


def test_title_and_cue_words(tmp_path):
    assert title_matches("The Dam Floods", [{"dam", "flood", "river"}, {"dam"}, set()]) == [2, 1, 0]
    (path := tmp_path / "cues.txt").write_text("# rain\n\nIn fact\n")
    assert list(map(Cues(path).found_in, ["It is, in fact, wet.", "Rain in factories.", "Come in"])) == [1, 0, 0]


def test_each_feature_is_scaled_to_its_weight():
    parts = mix({"a": (2, [1, 4]), "absent": (1, [0, 0]), "off": (0, [1, 2])})
    assert {name: part.tolist() for name, part in parts.items()} == {"a": [0.5, 2]}


def test_rouge_similarity_is_the_mean_precision_of_seven_measures():
    # 1: 3/4; 2: 2/3; 3: 1/2; 4: 0; L and W: 3/4; SU: 3 of 6 pairs and 2 of 3 words, as no last word counts.
    expected = (3 / 4 + 2 / 3 + 1 / 2 + 0 + 3 / 4 + 3 / 4 + 5 / 9) / 7
    found = novelty.by_rouge(["dam river flood rain", "ballot bank"], ["dam river flood"])
    assert found == pytest.approx([expected, 0], abs=1e-4)


def test_lsa_without_reduction_is_a_cosine():
    # Each term is in two of the three sentences, so the weights cancel: the cosines are 1/2 and 1/2.
    assert novelty.by_lsa(["dam river"], ["dam rain", "river rain"]) == pytest.approx([0.5])


def test_lsa_takes_the_mean_over_all_earlier_sentences_or_over_the_nearest():
    earlier = ["ballot", "dam", "goal", "bank"]  # The cosines with "dam" are 0, 1, 0 and 0.
    means = [novelty.by_lsa(["dam"], earlier, nearest=nearest)[0] for nearest in (None, 1, 2, 9)]
    assert means == pytest.approx([1 / 4, 1, 1 / 2, 1 / 4])


def test_rouge_against_all_finds_what_the_nearest_sentences_lack():
    candidate, earlier = "dam river", ["dam", "goal", "river bank"]
    assert novelty.by_rouge([candidate], earlier, nearest=1) < novelty.by_rouge([candidate], earlier)
    assert novelty.by_rouge([candidate], earlier) == novelty.by_rouge([candidate], ["\n".join(earlier)])


@pytest.mark.parametrize("run", [1, 2])
def test_compare_with_reaches_both_runs(explain, run):
    earlier = [" ".join(STORY.documents).replace("the", "a").replace(" in ", " at ")]
    one, every = [explain(options={"run": run, "compare_with": n}, earlier_documents=earlier) for n in (1, "all")]
    assert one.reasons != every.reasons


def test_reduction_relates_sentences_that_share_no_word():
    candidates, earlier = ["dam", "goal"], ["river", "dam river", "ballot", "ballot"]
    assert novelty.cosines(candidates, earlier)[0, 0] == 0
    assert novelty.cosines(candidates, earlier, 2) == pytest.approx(np.array([[1, 1, 0, 0], [0, 0, 0, 0]]))
    assert (novelty.cosines(candidates, earlier, 99) == novelty.cosines(candidates, earlier)).all()


def test_the_novel_candidates_keep_the_walks_order():
    assert novelty.novel_first(np.array([0.9, 0.2, 0.5, 0.1]), 0.5) == [1, 3, 2, 0]


@pytest.mark.parametrize(
    ("text", "alone"),
    [
        (FLOOD, True),
        ('The mayor said: "I will rebuild your homes."', True),
        ("He said that the old dam broke.", False),
        ('The mayor said: "The dam is gone.', False),
        ("Sign up to get your daily news.", False),
        ("Photo: Ann Lee shows the broken dam.", False),
        ("Dam breaks and floods the whole valley", False),
    ],
)
def test_only_whole_statements_stand_alone(text, alone):
    assert stands_alone(sentence(text)) == alone


@pytest.mark.parametrize(("question", "answer"), [("When?", WHEN), ("Was anyone saved in a rescue?", RESCUE)])
def test_a_question_picks_its_answer_and_the_reason_names_it(explain, question, answer):
    made = explain(13, aspects=[question])
    assert made.summary == answer
    assert [(reason.sentence, reason.aspects) for reason in made.reasons] == [(answer, [question])]


def test_aspects_come_from_the_option_then_the_cluster_then_its_category(explain):
    def covered(**settings):
        return {name for reason in explain(100, **settings).reasons for name in reason.aspects}

    assert covered(category="1") == covered(category="accidents and natural Disasters") >= {"when", "countermeasures"}
    assert covered(category="1", aspects=["When?"]) == {"When?"}
    assert covered(category="1", aspects=["When?"], options={"aspects": ["Boats?"]}) == {"Boats?"}
    assert covered(category="sport") == covered(category="1", options={"aspects": []}) == set()


def test_only_run_2_reads_the_title(explain):
    assert "title 0.50" in explain(title="Cracked spillway").reasons[0].why
    assert explain(title="Cracked spillway", options={"run": 1}) == explain(options={"run": 1})


CAPTION = "Ann Lee, left, walks past the broken dam in the flooded valley on Monday, May 2, 2016."
PAGE = Cluster("page", [f"{CAPTION}\n\nLIMA, Peru (AP) — {FLOOD} {RESCUE}", f"{BLAME} {WHEN}"])


def test_a_caption_is_left_out_and_a_dateline_cut_unless_as_published(explain):
    assert set(explain(40, PAGE).summary.split("\n")) <= {FLOOD, RESCUE, BLAME, WHEN}
    assert FLOOD in explain(40, PAGE).summary.split("\n")
    assert CAPTION in explain(100, PAGE, {"as_published": True, "max_overlap": 1}).summary


def test_the_summary_opens_on_the_event_that_the_documents_lead_with(explain):
    event = "A cracked dam burst above the town of Lima on Monday and flooded the whole valley."
    aside = "Ann Lee thanked Ann Lee Ltd for Lee Park."
    retold = "Hundreds of people fled after a dam burst and flooded a valley."
    filler = "Ann Lee met reporters at noon in Lee Park. Ann Lee praised Lee Park workers for their speed."
    cluster = Cluster("dam", [f"{RESCUE} {event} {WHEN} {aside} {filler} {filler.replace('noon', 'dusk')}", retold])
    assert "burst" not in explain(18, cluster, {"as_published": True}).summary
    assert "burst" in explain(18, cluster).summary.split("\n")[0]


def test_nobody_is_named_by_surname_before_being_introduced(explain):
    bare = "Miller blamed the cracked spillway for the flood in the valley."
    full = "Mayor John Miller ordered every family out of the lower town."
    lines = explain(30, Cluster("dam", [f"{bare} {RESCUE}", f"{WHEN} {full} {FLOOD}"])).summary.split("\n")
    assert len(lines) > 1
    assert bare not in lines or full in lines[: lines.index(bare)]


def test_a_fact_that_another_document_updates_is_left_out(explain):
    stale = "A boy from Orofino is still missing after the school prom, his family fears."
    update = "The Orofino boy who left the prom was found safe at a house on Tuesday."
    cluster = Cluster("boy", [f"{update} {RESCUE}", f"{stale} {FLOOD}"])
    assert stale in explain(100, cluster, {"as_published": True}).summary
    assert stale not in explain(100, cluster).summary
    assert update in explain(100, cluster).summary


@pytest.mark.parametrize("options", [{"run": 1}, {"run": 2}, {"run": 2, "dimensions": 3}])
def test_an_update_avoids_what_was_told_unless_it_is_off(explain, options):
    first = explain(options=options)
    update = explain(options=options, earlier_documents=[first.summary])
    assert update.summary not in ("", first.summary)
    assert "earlier documents" in update.reasons[0].why
    assert explain(options=options | {"update": False}, earlier_documents=[first.summary]) == first


@pytest.mark.parametrize("options", [{"run": 1}, {"run": 1, "compare_with": "all"}, {"run": 2, "dimensions": 1}])
@pytest.mark.parametrize("earlier", ["...", "It is.", "Река вышла.", " ".join(STORY.documents)])
def test_an_update_survives_empty_foreign_and_identical_earlier_documents(explain, options, earlier):
    assert 0 < count_words(explain(options=options, earlier_documents=[earlier]).summary) <= 12


def test_a_sentence_that_had_to_be_cut_is_explained_too(explain):
    made = explain(3)
    assert [reason.sentence for reason in made.reasons] == [made.summary]


def test_the_packaged_file_has_tacs_five_categories():
    assert all(read_categories(Guided().categories)[key] for key in "12345")


@pytest.mark.parametrize(
    ("text", "message"), [("1: [", "not valid YAML"), ("1: {name: a}", "1: aspects: Field required"), ("", "`name`")]
)
def test_a_faulty_categories_file_is_named(tmp_path, text, message):
    (path := tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"mine\.yaml.*{message}"):
        read_categories(path)


def test_dimensions_are_refused_in_the_run_without_lsa():
    with pytest.raises(ValueError, match="run: 2"):
        Guided(run=1, dimensions=5)


def test_the_data_files_enter_the_cache_key():
    assert set(params.tagged(params.encode(Guided()), "$file")) == {str(Guided().categories), str(Guided().cue_words)}


def test_planning_loads_no_heavy_library():
    code = "import sys, topickeep.summarizers.guided; sys.exit(bool({'scipy', 'nltk', 'numba'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
