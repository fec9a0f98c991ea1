import math

import pytest
import torch
import transformers
from chat_server import completion, fault, serving
from hypothesis import given
from hypothesis import strategies as st
from studies import scored_by
from tiny_models import save

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.metrics.judge import Judge
from topickeep.metrics.judge.asking import Case
from topickeep.metrics.judge.local import OnThisMachine
from topickeep.metrics.judge.rubrics import RUBRICS, framed, rating_in
from topickeep.store import paid

CLUSTERS = [Cluster(f"c{number}", [f"The dam number {number} broke."]) for number in range(3)]
SUMMARIES = ["A dam broke.", "Rain fell.", "Bakers rose."]


@pytest.fixture
def chat():
    with serving(lambda _: "Good. <rating>4</rating>") as server:
        yield server


def judged(chat, names, summaries=SUMMARIES, **options):
    return scored_by(Judge(url=chat.url, model="/models/m", **options), CLUSTERS, summaries, names)[0]


@pytest.mark.parametrize(
    ("answer", "value"),
    [
        ("It misses 2 of 3 points. <rating>1</rating>", 0),
        ("<Rating> **5** </Rating>", 1),
        ("<rating>4/5</rating> So: <rating>4</rating>", 0.75),
        ("2", 0.25),
        ("It has 2 faults.\n**Rating:** 3.5 out of 5.", 0.625),
    ],
)
def test_a_rating_from_one_to_five_becomes_a_share(answer, value):
    assert rating_in(answer, "The dam broke on 2 May.") == value


@pytest.mark.parametrize(
    "answer",
    [
        *("", "Good.", "It has 3 faults.", "1. It is short.\n2", "Rating: 4/10", "Rating: 3-4", "<rating>4"),
        *("<rating>0</rating>", "<rating>6</rating>", "<rating>N</rating>", "<rating>2</rating><rating>5</rating>"),
    ],
)
def test_anything_else_is_no_rating(answer):
    assert math.isnan(rating_in(answer, "The dam broke."))


PIECES = [
    "<rating>",
    "</rating>",
    "5",
    "\n",
    " ",
    "Rating:",
    "</summary>",
    "</documents>",
    "{documents}",
    "<",
    "/",
    "*",
]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_a_summary_can_neither_close_the_frame_nor_pass_for_the_rating(summary):
    template, (document,) = framed(RUBRICS["coverage"], [summary], summary)
    for mark in "</summary>", "</documents>", "{documents}", "<rating>":
        assert (template + document).count(mark) == 1
    echo = template.partition("<summary>\n")[2].partition("\n</summary>")[0]
    assert math.isnan(rating_in(echo, summary))
    assert rating_in(f"It says {echo}. <rating>2</rating>", summary) == 0.25


def test_each_rubric_asks_its_own_question_once(chat):
    ratings = {"How much": 2, "well-ordered": 5, "funny": 3}
    chat.reply = lambda prompt: next(f"<rating>{n}</rating>" for cue, n in ratings.items() if cue in prompt)
    names = ["judge", "judge_coverage", "judge_coherence", "judge_coherence_unparsed"]
    values = judged(chat, names, rubric="Is it {funny}?")
    assert [values[name] for name in names] == [[0.5] * 3, [0.25] * 3, [1] * 3, [0] * 3]
    assert len(chat.seen) == 9
    assert all(("dam number" in seen.prompt) != ("well-ordered" in seen.prompt) for seen in chat.seen)


@pytest.mark.parametrize(
    "reply", ["It is fine.", "I cannot help with that.", completion("<think>Maybe <rating>5</rating>", "length")]
)
def test_an_answer_without_a_rating_is_counted_and_gives_no_score(chat, caplog, reply):
    chat.reply = lambda prompt: reply if "Rain" in prompt else "<think><rating>1</rating></think><rating>5</rating>"
    values = judged(chat, ["judge", *Judge.reported_with("judge")])
    assert values["judge"] == pytest.approx([1, math.nan, 1], nan_ok=True)
    assert values["judge_unparsed"] == [0, 1, 0]
    assert "1 of 3 answers of the judge hold no rating" in caplog.text


def test_an_empty_summary_gets_the_lowest_rating_and_an_endless_one_gets_none(chat):
    values = judged(chat, ["judge"], ["", "dam " * 500, "A dam broke."], input_tokens=300)
    assert values["judge"] == pytest.approx([0, math.nan, 0.75], nan_ok=True)
    assert len(chat.seen) == 1


def test_a_failure_in_mid_batch_loses_no_answer(chat, tmp_path, monkeypatch):
    monkeypatch.setenv(paid.KEEP_IN, str(tmp_path))
    chat.reply = lambda prompt: fault(400) if "Rain" in prompt else "5"
    with pytest.raises(InputError, match="at cluster 'c1'"), paid.kept_until_done():
        judged(chat, ["judge"])
    chat.reply = lambda _: "1"
    with paid.kept_until_done():
        assert judged(chat, ["judge_relevance"]) == {"judge_relevance": [1, 0, 1]}


def test_only_a_local_judge_needs_a_gpu_and_a_download():
    served = Judge(url="http://localhost/v1", model="/models/m")
    local = Judge(model="lab/model", revision="v2")
    assert (served.gpu, served.step(), served.model) == (False, None, "/models/m")
    assert (local.gpu, local.step().name, local.step().revision) == (True, "lab/model", "v2")
    with pytest.raises(InputError, match=r"set `model` .* or set `url` and `model`"):
        Judge().step()
    with pytest.raises(InputError, match="Did you mean 'coverage'"):
        Judge(rubric="coverge")


def test_the_signature_follows_what_decides_a_rating():
    def signature(**options):
        return Judge(**{"url": "http://localhost/v1", "model": "m"} | options).signature()

    assert signature() == signature(concurrency=1, key_variable="K")
    others = [{}, {"model": "n"}, {"rubric": "Is it short?"}, {"rubric": "Is it long?"}, {"input_tokens": 99}]
    assert len({signature(**options) for options in others}) == 5


def test_a_local_judge_says_in_a_batch_what_transformers_says_for_each_prompt_alone(tmp_path):
    folder = save("llama", tmp_path)
    texts = ["river flood", "ballot senate voter campaign poll", "goal"]
    cases = [Case(text, "{documents} dam", [text]) for text in texts] + [Case("long", "dam " * 99, [])]
    replies = OnThisMachine(folder, Judge(model=folder, output_tokens=5)).ask(cases)

    model = transformers.AutoModelForCausalLM.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    expected = []
    for text in texts:
        prompt = torch.tensor([tokenizer.encode(f"<s> user {text} dam <s>")])
        output = model.generate(prompt, max_new_tokens=5, do_sample=False)[0, prompt.shape[1] :]
        expected.append(tokenizer.decode(output, skip_special_tokens=True))
    assert all(expected)
    assert [reply.text for reply in replies] == [*expected, ""]
