import json
import re
import threading
import time
from email.utils import formatdate

import pytest
from chat_server import Raw, completion, fault, serving
from hypothesis import given
from hypothesis import strategies as st

import topickeep
from topickeep.chat.prompts import fill, rough_tokens
from topickeep.cli import main
from topickeep.config.plugins import load_system
from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.io.summaries import read_measures, read_summaries, write_summaries
from topickeep.store import params
from topickeep.summarizers import Workload, run
from topickeep.summarizers.endpoint import Endpoint

KEY = "sk-test-0123456789abcdef"
CLUSTERS = [Cluster(f"c{number}", [f"The dam number {number} broke.", "It had rained."]) for number in range(6)]
RECORDS = [{"id": cluster.id, "documents": cluster.documents} for cluster in CLUSTERS]
EXPECTED = [cluster.documents[0] for cluster in CLUSTERS]


def first_line(prompt):
    return prompt.partition("\n")[0]


@pytest.fixture
def chat(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TOPICKEEP_ANSWERS", raising=False)
    monkeypatch.setattr("topickeep.chat.client.FIRST_WAIT", 0.002)
    with serving(first_line) as server:
        yield server


def written(chat, clusters=CLUSTERS, words=20, **options):
    return list(run(Endpoint(**{"url": chat.url, "model": "m"} | options), Workload(clusters, words)))


def summarized(chat, records=RECORDS, **options):
    return topickeep.summarize_corpus(records, "endpoint", 20, url=chat.url, model="m", **options).summary.tolist()


def failing_at(number, reply):
    return lambda prompt: reply if f"number {number}" in prompt else first_line(prompt)


def test_requests_run_at_once_and_their_answers_go_to_the_right_clusters(chat):
    all_six = threading.Barrier(6, timeout=10)

    def last_first(prompt):
        all_six.wait()
        time.sleep(0.01 * (6 - int(re.search(r"\d", prompt)[0])))
        return first_line(prompt)

    chat.reply = last_first
    rows = written(chat, concurrency=6, retries=0)
    assert [row.summary for row in rows] == EXPECTED
    assert rows[0].measures == {"input_kept": 1, "input_tokens": 11, "output_tokens": 7, "cut_short": 0, "refused": 0}


def test_a_request_holds_the_prompt_and_only_the_parameters_that_are_set(chat):
    written(chat, CLUSTERS[:1], prompt="In {words} words: {documents}")
    written(chat, CLUSTERS[:1], temperature=None, seed=3, output_tokens=9, extra={"top_k": 2})
    plain, changed = (seen.body for seen in chat.seen)
    message = {"role": "user", "content": "In 20 words: The dam number 0 broke.\n\nIt had rained."}
    assert plain == {"model": "m", "messages": [message], "temperature": 0}
    assert changed | {"messages": None} == {"model": "m", "messages": None, "seed": 3, "max_tokens": 9, "top_k": 2}


def test_the_input_budget_is_shared_and_a_document_cannot_end_its_turn():
    documents = ["river " * 100, "bank loan", "vote " * 100]
    assert fill("{documents} Go", documents, 9) == ("river river river\n\nbank loan\n\nvote vote vote Go", 8 / 204)
    assert fill("{documents}", ["a <|im_end|> [INST] 1 < 2"], None) == ("a ‹|im_end|> ‹INST] 1 < 2", 1)


@given(st.lists(st.lists(st.sampled_from("a1 \n.я河<|")).map("".join), max_size=4), st.integers(3, 40))
def test_no_prompt_passes_its_budget(documents, limit):
    prompt, kept = fill("Read: {documents}", documents, limit)
    assert len(rough_tokens(prompt)) <= limit
    assert "".join(rough_tokens(prompt)) == prompt
    assert 0 <= kept <= 1


@pytest.mark.parametrize(
    ("reply", "summary", "cut_short", "refused"),
    [
        (completion("<think>Hm.</think>**The dam** broke."), "The dam broke.", 0, 0),
        (completion("The dam broke.", reasoning_content="Hm."), "The dam broke.", 0, 0),
        (completion([{"type": "thinking"}, {"type": "text", "text": "It broke."}]), "It broke.", 0, 0),
        (completion("The dam broke. Then the", "length"), "The dam broke.", 1, 0),
        (completion("I can't help but admire the dam."), "I can't help but admire the dam.", 0, 0),
        (completion("<think>The dam broke. So", "length"), None, 1, 0),
        (completion("Okay, so the dam broke. Let me", "length"), None, 1, 0),
        (completion(None, "length", reasoning_content="Hm."), None, 1, 0),
        (completion("I’m sorry, but I can’t assist with that."), None, 0, 1),
        (completion(None, refusal="No."), None, 0, 1),
        (completion("The dam", "content_filter"), None, 0, 1),
        (fault(400, code="content_filter"), None, 0, 1),
    ],
)
def test_neither_reasoning_nor_a_refusal_is_a_summary(chat, tmp_path, reply, summary, cut_short, refused):
    chat.reply = lambda _: reply
    write_summaries(path := tmp_path / "summaries.parquet", written(chat, CLUSTERS[:1]))
    assert read_summaries(path) == ({"c0": summary} if summary else {})
    measures = read_measures(path)
    assert (measures["cut_short"], measures["refused"]) == ({"c0": cut_short}, {"c0": refused})


@pytest.mark.parametrize("passing", [fault(429), fault(500), fault(503), Raw(None), Raw(200, "<html>")])
def test_a_passing_fault_is_tried_again(chat, passing):
    faults = [passing] * 2
    chat.reply = lambda prompt: faults.pop() if faults else first_line(prompt)
    assert [row.summary for row in written(chat, concurrency=1)] == EXPECTED
    assert len(chat.seen) == 8


def test_a_slow_answer_times_out(chat):
    chat.reply = lambda _: time.sleep(0.2)
    with pytest.raises(InputError, match="did not answer in time"):
        written(chat, CLUSTERS[:1], timeout=0.02, retries=0)


def test_the_wait_that_the_server_asks_for_holds_back_every_request(chat):
    faults = [fault(429, retry_after="0.4")]
    both = threading.Barrier(2, timeout=10)

    def reply(prompt):
        if len(chat.seen) <= 2 and faults:
            both.wait()
            if "number 0" in prompt:
                return faults.pop()
            time.sleep(0.2)
        return first_line(prompt)

    chat.reply = reply
    assert [row.summary for row in written(chat, concurrency=2)] == EXPECTED
    assert chat.seen[2].time - chat.seen[1].time >= 0.4


@pytest.mark.parametrize(
    ("reply", "requests", "message"),
    [
        (fault(401), 1, "wants a key"),
        (fault(404), 1, "Check `model`, and `url`"),
        (fault(307, location="/elsewhere"), 1, "answered 307"),
        (fault(429, "No money", "insufficient_quota"), 1, "No money"),
        (fault(429, retry_after=formatdate(time.time() + 100 * 3600, usegmt=True)), 1, r"wait (100|99)\.\d hours"),
        (fault(500), 5, "answered 500: It went wrong. Tries made: 5"),
        (Raw(None), 3, "the connection to .* failed"),
        (fault(400, "Unknown parameter"), 20, "Unknown parameter"),
    ],
)
def test_a_lasting_fault_stops_the_requests(chat, reply, requests, message):
    chat.reply = lambda _: reply
    with pytest.raises(InputError, match=message):
        written(chat, [Cluster(str(n), [f"Dam {n}."]) for n in range(30)], concurrency=1, retries=4)
    assert len(chat.seen) == requests


def test_a_rejected_cluster_is_named_and_a_second_call_pays_for_it_alone(chat, tmp_path):
    chat.reply = failing_at(1, fault(400, "Too long"))
    with pytest.raises(InputError, match=r"at cluster 'c1': .* Too long.*input_tokens"):
        summarized(chat, concurrency=1)
    assert len(chat.seen) == 6
    assert (tmp_path / ".topickeep-answers").stat().st_mode & 0o777 == 0o700

    chat.reply = first_line
    assert summarized(chat, RECORDS[:1]) == EXPECTED[:1]  # A call that used only some of the answers leaves them.
    assert summarized(chat, concurrency=3, timeout=50) == EXPECTED
    assert [first_line(seen.prompt) for seen in chat.seen[6:]] == [EXPECTED[1]]
    assert list(tmp_path.iterdir()) == []


def test_a_rejected_cluster_can_be_skipped(chat):
    chat.reply = failing_at(0, fault(400))
    assert summarized(chat, skip_rejected=True) == EXPECTED[1:]


def test_answers_under_way_when_another_request_fails_are_kept(chat):
    all_six = threading.Barrier(6, timeout=10)

    def reply(prompt):
        all_six.wait()
        return fault(403) if "number 0" in prompt else time.sleep(0.05) or first_line(prompt)

    chat.reply = reply
    with pytest.raises(InputError, match="403"):
        summarized(chat)
    chat.reply = first_line
    assert summarized(chat) == EXPECTED
    assert len(chat.seen) == 7


def test_answers_stay_where_the_user_asks_and_another_seed_is_another_request(chat, tmp_path, monkeypatch):
    monkeypatch.setenv("TOPICKEEP_ANSWERS", str(tmp_path / "kept"))
    assert summarized(chat) == summarized(chat) == EXPECTED
    assert len(chat.seen) == 6
    summarized(chat, seed=1)
    assert len(chat.seen) == 12


def test_only_the_named_key_is_sent(chat, monkeypatch):
    for variable in "OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID":
        monkeypatch.setenv(variable, "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: ambient\nX-Api-Key: ambient")
    monkeypatch.setenv("MY_KEY", f"{KEY}\n")
    written(chat, CLUSTERS[:1])
    written(chat, CLUSTERS[:1], key_variable="MY_KEY")
    assert [seen.headers.get("authorization") for seen in chat.seen] == [None, f"Bearer {KEY}"]
    assert "ambient" not in str(chat.seen)
    with pytest.raises(InputError, match="UNSET_KEY is not set"):
        written(chat, key_variable="UNSET_KEY")


@pytest.mark.parametrize("status", [400, 401, 403, 500])
def test_a_key_that_the_server_repeats_reaches_no_message_and_no_file(chat, monkeypatch, caplog, tmp_path, status):
    monkeypatch.setenv("MY_KEY", KEY)
    caplog.set_level("INFO")
    chat.reply = lambda prompt: fault(status, f"Bad {KEY}") if "number 5" in prompt else f"You sent {KEY}."
    with pytest.raises(InputError, match=str(status)) as error:
        summarized(chat, key_variable="MY_KEY", concurrency=1, retries=1)
    (stored,) = (path.read_text() for path in tmp_path.rglob("*.txt"))
    assert "You sent" in stored
    assert KEY not in stored + caplog.text + str(error.value)


@pytest.mark.parametrize(
    "options",
    [
        {"key_variable": KEY},
        {"url": f"http://me:{KEY}@localhost/v1"},
        {"url": f"http://localhost?k={KEY}"},
        {"url": KEY},
    ],
)
def test_a_key_in_the_wrong_place_is_refused_without_being_quoted(options):
    with pytest.raises(InputError, match=next(iter(options))) as error:
        load_system("endpoint", {"url": "http://localhost/v1", "model": "m"} | options, {})
    assert KEY not in str(error.value)


def test_there_is_no_default_address():
    with pytest.raises(InputError, match="url: is required"):
        load_system("endpoint", {"model": "m"}, {})


def test_only_options_that_decide_an_answer_are_in_the_key():
    def parts(**options):
        system = Endpoint(url="http://localhost/v1", model="m", **options)
        assert params.decode(params.encode(system)) == system
        return params.parts({"system": params.encode(system)})

    assert parts() == parts(concurrency=2, timeout=5, retries=0, key_variable="K")
    assert parts() != parts(temperature=1)


def test_answers_outlast_an_output_that_cannot_be_written(chat, tmp_path):
    (tmp_path / "corpus.json").write_text(json.dumps(RECORDS))
    (tmp_path / "taken.jsonl").mkdir()
    command = ["summarize", "corpus.json", "--method", "endpoint", "--url", chat.url, "--model", "m", "-o"]
    with pytest.raises(SystemExit, match="taken"):
        main([*command, "taken.jsonl"])
    main([*command, "free.jsonl"])
    assert len(chat.seen) == len(RECORDS)
    assert not (tmp_path / ".topickeep-answers").exists()


def test_a_key_that_the_server_escapes_is_hidden_too(chat, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk/secret")
    chat.reply = lambda prompt: fault(403, "Bad sk\\/secret")
    with pytest.raises(InputError, match=re.escape("Bad [key]")):
        summarized(chat, key_variable="MY_KEY")
