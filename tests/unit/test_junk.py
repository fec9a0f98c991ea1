import random
from pathlib import Path

import numpy as np
import pytest
from studies import stories, write_jsonl

from topickeep.core.records import Cluster
from topickeep.datasets.corpus import Corpus
from topickeep.stages import Outputs, audit, prepare
from topickeep.store.code import fingerprint
from topickeep.text.junk import Junk, find_junk, holds_furniture, is_furniture, screen
from topickeep.text.language import reading_in
from topickeep.text.ragged import owners
from topickeep.text.sentences import split_sentences
from topickeep.text.tokenized import Tokenized

COOKIES = (
    "Please enable cookies in your browser to continue. You can always change this later in your privacy settings."
)
SCRIPTS = "Please enable JavaScript in your browser to view this page properly."
MADE_UP = ["Our gardeners are repainting the lobby this week.", "Guests should use the side entrance until Easter."]
DAM = [
    "The old dam above the town burst on Monday after a week of rain. The flood swept away two bridges, and the mayor"
    " ordered the town cleared. Engineers had warned in spring that the dam was cracked, but the council put off the"
    " repairs. Rescue boats worked through the night, and the flood is expected to fall by Friday.",
    "A flood covered the town on Monday when its dam burst. The mayor blamed the rain, and engineers the council.",
]
RECIPE = "Whisk the eggs with sugar, fold in flour and melted butter, and bake the sponge until golden."


def tokenized(clusters):
    return Tokenized.of(clusters, split_sentences)


def junk_sentences(clusters):
    sources = tokenized(clusters)
    return [
        sentence for sentence, is_junk in zip(sources.sentences, find_junk(sources).sentences, strict=True) if is_junk
    ]


def junk_documents(*documents):
    return find_junk(tokenized([documents])).documents.tolist()


def flags_of(clusters):
    sources = tokenized(clusters)
    by_cluster = enumerate(screen(sources, find_junk(sources)))
    return {(row, place): flag for row, flags in by_cluster for place, flag in enumerate(flags) if flag}


def documents_of(count):
    return [cluster.documents for cluster in stories(count)]


@pytest.mark.parametrize(
    "sentence",
    [
        SCRIPTS,
        "This website uses cookies to improve your visit.",
        "Subscribe now to keep reading.",
        "Already a subscriber?",
        "Sorry, the page you requested has moved.",
        "You are viewing an archived copy of this page.",
        "Share this story on Facebook",
        "© 2020 Valley Courier.",
        "Jo Li contributed to this report.",
        "( photo : jo li )",
        "do n't have an account ?",
        "FILE - In this May 2, 2011 file photo, the mayor opens the dam.",
        "The mayor opens the dam on Monday with the members of the council (Photo: Jo Li/Valley Courier)",
    ],
)
def test_furniture_is_known_by_its_wording(sentence):
    assert is_furniture(Tokenized.of([[sentence, sentence.upper()]])).all()


@pytest.mark.parametrize(
    "sentence",
    [
        "The site uses cookies to track its visitors.",
        "When cookies are disabled, advertising revenue falls.",
        "We use cookies to pay for the trip, the scout leader said.",
        "Visitors were told to please try again later.",
        "Your browser is leaking your history.",
        "Twitter will let users share stories on Facebook.",
        "The show is available only to subscribers.",
        "Getty Images sued the search engine.",
        "This photo taken by a farmer won the prize.",
        "The photo caption named the wrong man.",
        "Our code is available at https://example.org/code.",
        "I had to sign in twice, and it forgot my password.",
        "Photo: Jo Li The old dam above the town burst on Monday after a week of rain.",
        "Реклама на сайте подорожала: advertisement",
    ],
)
def test_news_about_the_web_and_about_photos_is_not_furniture(sentence):
    assert not is_furniture(Tokenized.of([[sentence]])).any()


def test_a_credit_that_runs_into_the_article_is_only_held():
    sentences = Tokenized.of([["Photo: Jo Li The dam above the town burst on Monday after rain.", "The dam burst."]])
    assert holds_furniture(sentences).tolist() == [True, False]


def test_boilerplate_and_copies_are_flagged_even_when_cut_short():
    clusters = documents_of(12)
    for documents, end in zip(clusters, [None, -9, -15], strict=False):
        documents.append(COOKIES[:end])
    clusters[3].append(clusters[3][1].upper())
    clusters[4][0] += f" {COOKIES[:50]}"  # an article with a banner is still an article
    expected = {(0, 3): "boilerplate", (1, 3): "boilerplate", (2, 3): "boilerplate", (3, 3): "duplicate"}
    assert flags_of(clusters) == expected


def test_an_abstract_that_many_papers_cite_is_not_junk_even_in_part():
    abstract = "We model the river flood after a dam breaks. Our levee design withstands storm and rain."
    clusters = documents_of(40)
    for documents in clusters[::4]:  # the ten on its theme
        documents.append(f"{abstract} The proofs are in the appendix.")
    assert junk_sentences(clusters) == []


@pytest.mark.parametrize("count", [20, 100])
@pytest.mark.parametrize("layout", ["{notice}", "{notice} {article}", "{article} {notice}"])
def test_an_unknown_notice_in_a_third_of_the_clusters_is_found_and_nothing_else(count, layout):
    clusters = documents_of(count)
    for documents in clusters[::3]:
        documents[-1] = layout.format(notice=" ".join(MADE_UP), article=documents[-1])
    assert junk_sentences(clusters) == MADE_UP * len(clusters[::3])
    assert len(flags_of(clusters)) == (len(clusters[::3]) if layout == "{notice}" else 0)


def test_a_notice_is_found_where_a_cut_off_sentence_runs_into_it():
    clusters = documents_of(20)
    for documents in clusters[::3]:
        documents[0] = f"{documents[0][:-1]} {MADE_UP[0]}"
    assert [sentence.endswith(MADE_UP[0]) for sentence in junk_sentences(clusters)] == [True] * 7


def test_a_short_sentence_is_junk_only_as_part_of_a_notice():
    clusters = documents_of(20)
    for documents in clusters[::3]:
        documents[0] = f"Doors shut. {MADE_UP[0]} {documents[0]} Thank heavens."
    assert junk_sentences(clusters) == ["Doors shut.", MADE_UP[0]] * 7


def test_one_cluster_is_enough():
    assert junk_documents(SCRIPTS, DAM[0]) == [True, False]
    assert junk_documents(DAM[0], "Members enjoy our podcast and your favourite newsletters.") == [False, True]
    assert junk_documents(SCRIPTS, "Subscribe today.") == [True, True]


def test_a_banner_does_not_condemn_a_short_document():
    assert junk_documents(DAM[0], f"The dam burst. {SCRIPTS}") == [False, False]


def test_an_article_about_the_web_stays_with_its_neighbours_or_alone():
    article = "Browser makers will block cookies on news sites. Users can update their privacy settings online."
    assert junk_documents(article, "News sites fear that browser makers will block their cookies.") == [False, False]
    assert junk_documents(article, SCRIPTS) == [False, True]


def test_an_unrelated_document_is_junk_only_if_its_cluster_outweighs_it():
    long_recipe = " ".join([RECIPE] * 4)
    clusters = [[*DAM, long_recipe], [DAM[0], long_recipe], *documents_of(12)]
    clusters[2][1:] = ["Kittens sleep all day."]
    assert flags_of(clusters) == {(0, 2): "boilerplate", (2, 1): "boilerplate"}


def test_unrelated_documents_stay_where_most_clusters_have_one():
    plain, others = documents_of(12), stories(12, seed=1)
    mixed = [[*documents, others[number - 1].documents[0]] for number, documents in enumerate(plain)]
    assert flags_of(mixed) == {}
    assert flags_of(mixed[:2] + plain[2:]) == {(0, 3): "boilerplate", (1, 3): "boilerplate"}


def test_captions_stay_where_a_cluster_has_nothing_else():
    caption = "FILE - In this 2011 file photo, the mayor opens the dam above the town."
    assert junk_sentences([[caption, DAM[0]]]) == [caption]
    assert junk_sentences([[caption, SCRIPTS]]) == [SCRIPTS]


def test_recurrence_needs_no_english():
    notice = "Diese Seite wird gerade umgebaut und ist bald wieder erreichbar."
    subjects = ["Hochwasser", "Wahlkampf", "Fußball", "Bahnstreik"]
    clusters = [[f"{subject} beschäftigt Bremen.", f"Sorgen wegen {subject}.", notice] for subject in subjects]
    with reading_in("de"):
        assert junk_sentences(clusters) == [notice] * 4


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.filterwarnings("error")
def test_verdicts_match_any_sources_and_ignore_the_order_of_clusters(seed):
    rng = random.Random(seed)
    texts = ["", "...", "It is.", SCRIPTS, COOKIES, RECIPE, *MADE_UP, *DAM]
    clusters = [rng.choices(texts, k=rng.randrange(4)) for _ in range(seed % 10)]
    sources = tokenized(clusters)
    junk = find_junk(sources)
    assert len(junk.documents) == sum(map(len, clusters))
    assert junk.sentences[junk.documents[owners(sources.text_starts)]].all()
    assert sorted(junk_sentences(clusters)) == sorted(junk_sentences(clusters[::-1]))


@pytest.mark.parametrize("drop_flagged", [False, True])
def test_prepare_saves_verdicts_that_match_its_tokens(tmp_path, drop_flagged):
    clusters = [Cluster("a", [SCRIPTS]), Cluster("b", [DAM[0], DAM[0], f"{DAM[1]} Click here for more."])]
    corpus = write_jsonl(tmp_path / "corpus.jsonl", clusters)
    names = "clusters", "references", "sentences", "tokens", "junk", "roster", "markup", "flags", "notes", "slices"
    output = Outputs(**{name: tmp_path / name for name in names})
    prepare.run(output, [corpus], Corpus(), drop_flagged)

    junk, sentences = Junk.load(output.junk), np.array(Tokenized.load(output.tokens).sentences)
    assert sentences[junk.sentences].tolist() == [SCRIPTS] * (not drop_flagged) + ["Click here for more."]
    assert junk.documents.tolist() == ([False, False] if drop_flagged else [True, False, False, False])
    assert audit._junk_sentences(junk, output.sentences)[2:] == (1, 7 if drop_flagged else 11)


def test_the_patterns_count_in_the_key_of_whatever_uses_them():
    modules = fingerprint(frozenset({"topickeep.stages.prepare"})).modules
    assert "wording.toml" in {Path(module.path).name for module in modules.values()}


@pytest.mark.parametrize("questions", [[""] * 6, ["Who?", "What was said?", "Where were shops shut?", "Why so?"]])
def test_one_story_under_several_ids_is_no_junk(questions):
    story = (
        "A storm broke the dam above Marlow on Monday, and the river flooded the town. A bakery stayed open. Rescuers"
        " took 40 children from a school by boat. The mayor said that the dam had been weak for years."
    )
    sources = Tokenized.of([[f"{question} {story}"] for question in questions], split_sentences)
    assert not find_junk(sources).sentences.any()
