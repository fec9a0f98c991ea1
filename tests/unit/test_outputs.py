import time
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topickeep.core.records import Cluster
from topickeep.io.summaries import read_with_markup, write_summaries
from topickeep.report.cautions import _cut_off
from topickeep.summarizers import Summarizer, Workload, run
from topickeep.text.faults import CUT_OFF, Faults, count_faults, find_faults
from topickeep.text.language import reading_in
from topickeep.text.markup import clean, split_documents
from topickeep.text.outputs import clean_summary

DAM = "The dam broke."
TWO_LINES = "The dam broke.\nRain fell."


@pytest.mark.parametrize(
    "output",
    [
        "<think>\nIt is about a dam.\n</think>\n\nThe dam broke.",
        "<Thinking>Plan.</Thinking> <reasoning>More.</reasoning> <answer>The dam broke.</answer>",
        "[THINK]Plan.[/THINK]The dam broke.",
        "I should be brief.\n</think>\nThe dam broke.",
        "<think>\\nPlan.\\n</think>\\n\\nThe dam broke.",
        "&lt;think&gt;Plan.&lt;/think&gt;The dam broke.",
        "The dam broke. <think>Was that all",
        "<|channel|>analysis<|message|>Plan.<|end|><|start|>assistant<|channel|>final<|message|>The dam broke.<|end|>",
        "analysisWe must be brief.assistantfinalThe dam broke.",
        "The dam broke.<|im_end|>\n<|im_start|>user\nMore?<|im_end|>\n<|im_start|>assistant\nNo.",
        "The dam broke.<|im_end|>\n<|im_start|>assistant\n<think>Again.</think>No.",
        "The dam broke.<|eot_id|><|start_header_id|>assistant<|end_header_id|>Again.",
        "<start_of_turn>model\nThe dam broke.<end_of_turn><eos>",
        "<|endoftext|><|endoftext|>The dam broke.<|endoftext|>Human: hello",
        "<｜begin▁of▁sentence｜>The dam broke.<｜end▁of▁sentence｜>",
        "<|im_start|>system\nBe brief.<|im_end|><|im_start|>user\nText.<|im_end|><|im_start|>assistant\nThe dam broke.",
        "<s>[INST] Summarize this. [/INST] The dam broke.</s>",
        "Sure! Here is a summary of the articles:\n\nThe dam broke.",
        "Sure, I can help with that. Here's a short summary: The dam broke.",
        "Certainly!\n\n## Summary\n\nThe dam broke.",
        "**Summary:** The dam broke.",
        "```text\nThe dam broke.\n```",
        "> The **dam** _broke_.\n\n---",
        "The [dam](https://example.org/Dam_(river)) `broke`.[^1]",
        "**The *dam* broke.**",
        "1. The dam broke.",
    ],
)
def test_only_the_summary_is_left(output):
    assert clean_summary(output) == DAM


@pytest.mark.parametrize(
    "output", ["<think>The dam broke, so I", "<|channel|>analysis<|message|>Plan", "<|im_end|>", "Summary:"]
)
def test_a_model_that_never_came_to_its_answer_has_no_summary(output):
    assert clean_summary(output) == ""


@pytest.mark.parametrize(
    "output",
    [
        "- The dam broke.\n  * Rain fell.",
        "- The dam broke. - Rain fell.",
        "1. The dam broke.\n2. Rain fell.",
        "Here are the key points: 1) The dam broke. 2) Rain fell.",
        "### 1. The dam broke.\n### 2. Rain fell.",
        "| The dam | broke. |\n|:--|--:|\n| Rain | fell. |",
    ],
)
def test_items_and_rows_become_lines(output):
    assert clean_summary(output) == TWO_LINES


@pytest.mark.parametrize(
    ("raw", "plain"),
    [
        *[
            (f"{DAM}{mark}Rain fell.", TWO_LINES)
            for mark in ["<q>", " [X_SEP] ", " [SEP] ", "<n>", " </s> <s> ", " [unused2] "]
        ],
        ("[CLS] [unused0] The [UNK] dam <extra_id_0> broke. [PAD]", DAM),
        ("-LRB- CNN -RRB- -lsb-sic-rsb- f-lrb-x-rrb- -LCB- -RCB-", "CNN sic f x"),
        ("-LRB- The dam broke. -RRB- Rain fell.", "The dam broke. Rain fell."),
        ("fire@@ fight@@ ers ca@@", "firefighters ca"),
        ("fire ##fight ##ers of the 1990 ##s", "firefighters of the 1990s"),
        ("▁fire fight ers ▁came .", "firefighters came."),
        ("▁fire▁crews▁came", "fire crews came"),
        ("Fire fight ers Ġleft Ġthe Ġcaf Ã© . Ċ It âĢĻ s Ġshut", "Firefighters left the café.\nIt’s shut"),
    ],
)
def test_a_decoders_tokens_go_from_sources_references_and_summaries_alike(raw, plain):
    assert clean(raw) == plain
    assert clean_summary(raw) == plain


@pytest.mark.parametrize(
    "text",
    [
        "#1 on the chart, #hashtag, C# and F#.",
        "# metoo spread in 2018 ##breaking",
        "## killed on the ##th day",
        "5 * 3 * 2 is 5*3*2, and 2**3 is less than 3**2.",
        "snake_case_name, __init__ and @_user_ or @user",
        "He said f**k and s**t, then f*** and a**.",
        "1999. That was the year.\n2000. It got worse.",
        "12. That is how many died.",
        "It was No. 1. Then it fell to No. 2. Nobody cared.",
        "-5 degrees was the low.\n> 50% agreed.",
        "`` Go , '' he said . `` Now . '' ` Why ? ' she asked . ` Now ? '",
        "He wrote [sic](laughs) on 3 [Sep] and cited [1][2].",
        "The anti-LSB-attack patch has the header @@ -1 +1 @@ too.",
        "Ġużeppi u Ġanni marru Għawdex.",
        "Sales: ▁▂▃▁",
        "The mayor said:\nWe will rebuild.",
        "Here is what he wrote:\nWe will rebuild.",
        "Summary judgment was granted: the case is over.",
        "Sure, it was a risk.",
        "analysis of C:\\news shows a | b.",
    ],
)
def test_ordinary_text_survives(text):
    removed = Counter()
    assert clean_summary(text, removed) == text
    assert not removed


def test_a_tag_that_a_sentence_only_mentions_costs_no_words():
    assert clean_summary("It writes between <think> and </think> tags.") == "It writes between and tags."


def test_emphasis_joins_no_words_and_splits_none():
    assert clean_summary("**Flood**The **dam**s broke, 是**重点**的") == "Flood The dams broke, 是重点的"


def test_an_ordinal_is_no_list_number():
    with reading_in("de"):
        assert clean_summary("1. Mai ist frei.") == "1. Mai ist frei."


def test_each_kind_is_counted():
    removed = Counter()
    clean_summary("<think>**x**</think>Summary:\n- **A** da@@ m<q>- -LRB- b -RRB- [unused7]<|im_end|>**y**", removed)
    assert removed == {
        "reasoning block": 1,
        "chat preamble": 1,
        "Markdown list": 2,
        "Markdown emphasis": 1,
        "subword mark": 1,
        "<q>": 1,
        "Penn bracket": 2,
        "[unused]": 1,
        "chat end mark": 1,
    }


PIECES = ["dam", "The", " ", "\n", ".", "*", "**", "_", "`", "#", "##", "@@", "▁", "Ġ", "- ", "1. ", "2. ", "|", ">"]
PIECES += ["<think>", "</think>", "<|im_end|>", "Summary:", "-LSB-", "-RSB-", "UNK", "(/a)", "<q>", "&lt;", "\\n"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_cleaning_twice_changes_nothing_more(text):
    summary = clean_summary(text)
    removed = Counter()
    assert clean_summary(summary, removed) == summary
    assert not removed
    assert clean(summary) == summary
    assert clean(clean(text)) == clean(text)


@pytest.mark.parametrize(
    "piece", ["*a ", "_a ", "[a](", "[a ", "1. ", "- ", "> ", "- > ", "`a ", "<think>", "</think>", "Summary: ", "|-"]
)
def test_a_model_that_repeats_itself_is_cleaned_quickly(piece):
    start = time.process_time()
    clean_summary(piece * 30_000 + "end")
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    ("text", "documents"),
    [
        ("A. </s> B.</s>", ["A.", "B."]),
        ("<s> A. </s> B. </s>", ["A.", "B."]),
        ("<s>A. <doc-sep> B. <doc-sep></s>", ["A.", "B."]),
        ("A. Story_separator_special_tag B.", ["A.", "B."]),
        ("<s> A. </s> <s> B. </s>", ["A.\nB."]),
        ("A. </s> B. </s> ||||| C. </s>", ["A.\nB.", "C."]),
        ("Now <s>$9</s> $5.", ["Now $9\n$5."]),
    ],
)
def test_documents_are_split_at_separators_but_not_at_wrapped_sentences(text, documents):
    assert [clean(document) for document in split_documents(text)] == documents


OUTPUTS = [
    'He said "go." (3 words)',
    "<think>Never done",
    " . ",
    "The dam broke. Rain fell on",
    "- Dam broke\n- Rain fell",
    "- The dam broke.\n- Rain fell on",
    "Sure! Here is a summary:\nThe dam broke.",
    "Here is a summary of the flood, which broke the dam.",
]
FAULTS = Faults(8, 2, 2, 2, Counter({"Markdown list": 4, "chat preamble": 1, "reasoning block": 1}))


class Chatty(Summarizer):
    def summarize_all(self, work):
        return OUTPUTS


def test_empty_and_unfinished_summaries_and_preambles_are_counted():
    assert find_faults(OUTPUTS) == FAULTS


def test_stored_summaries_give_the_audit_the_same_counts(tmp_path):
    clusters = [Cluster(str(index), [DAM]) for index in range(len(OUTPUTS))]
    write_summaries(tmp_path / "chatty.parquet", run(Chatty(), Workload(clusters, 50)))
    assert count_faults(read_with_markup(tmp_path / "chatty.parquet")) == FAULTS


def test_the_findings_name_systems_that_are_cut_off_far_more_often_than_gold():
    counts = {"gold": 5, "random": 60, "short": 40, "whole": 12, "extract": 55}
    audit = pd.DataFrame({"system": list(counts), "item": CUT_OFF, "count": list(counts.values()), "total": 100})
    families = pd.DataFrame({"system": ["extract"], "family": ["extractive"]})
    (caution,) = _cut_off(audit, ["short", "whole", "extract"], families)
    assert caution.startswith("Many summaries of short (40%) stop mid-sentence.")
    assert not list(_cut_off(audit, ["whole", "extract"], families))
