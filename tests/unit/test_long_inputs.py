import re
from collections import Counter

import pytest
from chat_server import completion, serving
from hypothesis import given
from hypothesis import strategies as st

from topickeep.chat.prompts import rough_tokens
from topickeep.config.plugins import load_system
from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.store import params
from topickeep.summarizers import Explained, Workload, run
from topickeep.summarizers._long_inputs.merging import merged
from topickeep.summarizers.endpoint import Endpoint

FLOOD = "The river broke the dam on Monday. The town was under water by noon. Boats took the people out."
VOTE = "The council met in the dry school. It voted to build a new dam. The work will take two years."
URL = "http://127.0.0.1:1/v1"  # Nothing is sent to it.


def opening(prompt):
    return prompt.partition(".")[0] + "."


@pytest.fixture
def chat():
    with serving(opening) as server:
        yield server


def written(chat, documents, words=10, **options):
    system = Endpoint(url=chat.url, model="m", prompt="{documents}", concurrency=1, **options)
    (row,) = run(system, Workload([Cluster("c", documents)], words))
    return row, [seen.prompt for seen in chat.seen]


def test_merge_summarizes_each_document_and_then_those_summaries(chat):
    row, prompts = written(chat, [FLOOD, "Two died.", VOTE], long_input="merge")
    partial_summaries = "The river broke the dam on Monday.\n\nTwo died.\n\nThe council met in the dry school."
    assert prompts == [FLOOD, VOTE, partial_summaries]
    assert row.summary == "The river broke the dam on Monday."
    assert row.measures == {"input_kept": 1, "input_tokens": 33, "output_tokens": 21, "cut_short": 0, "refused": 0}


def test_merge_asks_once_for_a_single_document_that_fits(chat):
    assert written(chat, [FLOOD], long_input="merge")[1] == [FLOOD]


def test_a_refused_document_is_left_out_of_the_merge_and_counts_as_unread(chat):
    chat.reply = lambda prompt: completion("I cannot help with that.") if prompt == FLOOD else opening(prompt)
    row, prompts = written(chat, [FLOOD, VOTE], long_input="merge")
    assert prompts[-1] == row.summary == "The council met in the dry school."
    assert row.measures["input_kept"] == pytest.approx(23 / (23 + 22))
    assert row.measures["refused"] == 1


def test_a_cluster_whose_documents_are_all_refused_has_no_summary(chat):
    chat.reply = lambda prompt: "I cannot help with that."
    row, prompts = written(chat, [FLOOD, VOTE], long_input="merge")
    assert (row.summary, row.measures["input_kept"], len(prompts)) == (None, 0, 2)


class Recorder:
    """A model with a token a word, which answers with as many words as it may."""

    def __init__(self, limit):
        self.limit = limit
        self.prompts = []

    def room(self, words):
        return self.limit

    def count(self, text):
        return len(text.split())

    def write(self, clusters, words):
        self.prompts += [" ".join(cluster.documents) for cluster in clusters]
        return [Explained("said " * words, [], {"input_kept": 1}) for _ in clusters]


@given(st.lists(st.integers(1, 40), min_size=1, max_size=8), st.integers(20, 90), st.integers(1, 60))
def test_merge_shows_the_model_every_sentence_once_in_prompts_that_fit(sentence_counts, limit, words):
    documents = [
        " ".join(f"Boat b{number}x{place} sank here today." for place in range(count))
        for number, count in enumerate(sentence_counts)
    ]
    model = Recorder(limit)
    (output,) = merged([Cluster("c", documents)], model, words)
    assert Counter(re.findall(r"b\d+x\d+", " ".join(model.prompts))) == Counter(
        re.findall(r"b\d+x\d+", " ".join(documents))
    )
    assert max(map(model.count, model.prompts)) <= limit
    assert output.measures["input_kept"] == 1


def test_a_dry_run_counts_the_requests_that_a_merge_then_makes(chat):
    options = {"long_input": "merge", "input_tokens": 60}
    documents = [" ".join([FLOOD, VOTE, FLOOD.upper(), VOTE.upper()]), VOTE]
    _, prompts = written(chat, documents, **options)
    estimate = Endpoint(url=URL, model="m", prompt="{documents}", **options).requests(Cluster("c", documents), 10)
    assert len(estimate) == len(prompts) == 4


def test_select_reads_the_best_sentences_in_their_own_documents_and_order(chat, tmp_path, monkeypatch):
    (tmp_path / "dams.py").write_text(
        "from topickeep.summarizers import Extractive\n"
        "class Dams(Extractive):\n"
        "    def rank(self, sentences, cluster):\n"
        "        return sorted(range(len(sentences)), key=lambda place: ('dam' not in sentences[place], -place))\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    row, prompts = written(chat, [FLOOD, VOTE], long_input="select", selector="dams:Dams", input_tokens=22)
    assert prompts == ["The river broke the dam on Monday.\n\nIt voted to build a new dam."]
    assert row.measures["input_kept"] == pytest.approx(16 / 45)


@pytest.mark.parametrize("limit", [3, 30, 1000])
def test_select_keeps_to_the_budget_and_changes_nothing_that_fits(chat, limit):
    _, (prompt,) = written(chat, [FLOOD, VOTE], long_input="select", input_tokens=limit)
    assert 0 < len(rough_tokens(prompt)) <= limit
    assert (prompt == f"{FLOOD}\n\n{VOTE}") == (limit == 1000)


def test_the_selector_and_its_code_enter_the_key_only_where_it_is_used():
    selector = {"method": "mmr", "diversity": 0.2}
    system = Endpoint(url=URL, model="m", long_input="select", selector=selector, input_tokens=50)
    encoded = params.encode(system)
    assert "topickeep.summarizers.mmr" in params.tagged(encoded, "$module")
    assert params.decode(encoded) == system
    assert system.model_dump()["selector"] == selector
    assert list(params.tagged(params.encode(Endpoint(url=URL, model="m")), "$module")) == [Endpoint.__module__]


def test_shuffling_depends_on_the_seed_and_the_cluster_alone(chat):
    clusters = [Cluster(f"c{number}", [f"Report {letter}{number}." for letter in "ABC"]) for number in range(60)]

    def first_read(clusters, seed):
        system = Endpoint(url=chat.url, model="m", prompt="{documents}", shuffle=True, seed=seed)
        return [row.summary[len("Report ")] for row in run(system, Workload(clusters, 10))]

    firsts = first_read(clusters, 1)
    assert min(firsts.count(letter) for letter in "ABC") >= 10
    assert first_read(clusters[50:], 1) == firsts[50:]
    assert first_read(clusters[50:], 2) != firsts[50:]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"long_input": "select"}, "needs `input_tokens`"),
        ({"selector": "mmr"}, "only with `long_input: select`"),
        ({"long_input": "select", "selector": "lexrnk"}, "selector: unknown method 'lexrnk'. Did you mean 'lexrank'"),
        ({"long_input": "select", "selector": "summpip"}, "selector: 'summpip' cannot rank sentences"),
        ({"long_input": "select", "selector": {"method": "mmr", "diverse": 1}}, "selector: unknown key 'diverse'"),
        ({"long_input": "select", "selector": {"diversty": 1}}, "unknown key 'diversty'. Did you mean 'diversity'?"),
    ],
)
def test_options_that_cannot_work_are_refused_with_their_cause(options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_system("endpoint", {"url": URL, "model": "m"} | options, {})
