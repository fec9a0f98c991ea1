import os
import random
import runpy
import shutil
import subprocess
import sys
from itertools import permutations
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer

from topickeep.core.errors import InputError
from topickeep.rouge import scoring, stemming
from topickeep.rouge.scoring import score
from topickeep.rouge.settings import MEASURES, PRESETS, RougeSettings
from topickeep.rouge.tokens import encode

oracle = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "scripts/benchmarks/rouge_parity.py")))
needs_perl = pytest.mark.skipif(
    not shutil.which("perl")
    or subprocess.run(["perl", "-MXML::Parser", "-MDB_File", "-e1"], capture_output=True).returncode != 0,
    reason="ROUGE-1.5.5 needs perl with XML::Parser and DB_File",
)
PHRASES = (
    "the The a of river rivers Rivers rose rising risen , . - U.S. well-known don't $3.50 café İzmir children child "
    "went go better good mice mouse agreement agree accidental accident dying skies generalization generally"
)
texts = st.text("ab c\n.é水", max_size=60) | st.text(max_size=30)
groups = st.lists(texts, max_size=3)


def one(summary, references, metric, /, **options):
    return score([summary], [references], [metric.split("_")[0]], RougeSettings(**options))[metric][0]


def cases(count):
    """Few words, so that ties abound, and some sentences that are longer than a machine word."""
    generator = random.Random(0)

    def text(words):
        lengths = generator.choices([0, 1, 2, 5, 12, 25, 62, 63, 130], [2, 4, 4, 8, 8, 4, 1, 1, 1], k=3)
        lines = [generator.choice(["", "", " "]) + " ".join(generator.choices(words, k=size)) for size in lengths]
        return "\n".join(["rain", *lines])

    vocabularies = [generator.sample(PHRASES.split(), generator.choice([3, 8, 30])) for _ in range(count)]
    references = [[text(words) for _ in range(generator.randint(1, 4))] for words in vocabularies]
    return [text(words) for words in vocabularies], references


@needs_perl
@pytest.mark.parametrize("measures", [oracle.FAST, oracle.SLOW])
@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("-m", {}),
        ("-m -f B", {"references": "best"}),
        ("-l 20", {"stemming": False, "word_limit": 20}),
    ],
)
def test_scores_equal_the_perl_scripts(measures, flags, options):
    summaries, references = cases(40)
    expected = oracle.perl(summaries, references, f"{flags} {measures}")
    assert not oracle.differences(summaries, references, expected, **options)


def run_of(length, letter="w"):
    """So many different words."""
    return " ".join(f"{letter}{number}" for number in range(length))


def test_the_first_of_two_references_that_tie_is_the_best():
    """Both lie wholly inside the summary, so only a rounding error could put the second ahead in ROUGE-W."""
    references = [[run_of(first), run_of(second)] for first, second in permutations(range(1, 31), 2)]
    summaries = [run_of(30)] * len(references)
    settings = RougeSettings(references="best")
    with_both = score(summaries, references, ["rougeW"], settings)
    with_the_first = score(summaries, [pair[:1] for pair in references], ["rougeW"], settings)
    assert with_both["rougeW_recall"].tolist() == with_the_first["rougeW_recall"].tolist()


def ties_in_the_last_digit():
    """Cases of ROUGE-W that are ties on paper, and that floating point has to settle."""
    summaries = []
    references = []
    # The summary has the same share of either reference.
    for times in 2, 3, 5:
        for lengths in permutations(range(1, 9), 2):
            summaries.append(run_of(8))
            references.append([f"{run_of(length)} {run_of(length * (times - 1), 'x')}" for length in lengths])
    # A precision of an odd number of 64ths lies halfway between two values of five decimals.
    for length in range(1, 64, 2):
        for copies in 1, 4, 9:  # NumPy would add up nine in another order than Perl.
            summaries.append(run_of(64))
            references.append([run_of(length)] * copies)
    return summaries, references


@needs_perl
@pytest.mark.parametrize(("flag", "references"), [("A", "pooled"), ("B", "best")])
def test_ties_in_the_last_digit_are_settled_as_the_perl_script_settles_them(flag, references):
    ties = ties_in_the_last_digit()
    expected = oracle.perl(*ties, f"-x -w 1.2 -f {flag}")
    assert not oracle.differences(*ties, expected, references=references, stemming=False)


def test_scores_are_the_same_without_the_processors_vector_instructions():
    """NumPy's powers have another last digit with AVX-512, and the rouge_score preset shows every digit."""
    summaries, references = cases(40)
    program = f"""
from topickeep.rouge.scoring import score
from topickeep.rouge.settings import MEASURES, RougeSettings
for preset in "standard", "rouge_score":
    scores = score({summaries!a}, {references!a}, MEASURES, RougeSettings(preset=preset, references="best"))
    for metric, values in scores.items():
        print(preset, metric, values.tolist())
"""

    def printed(disabled_features):
        environment = os.environ | {"NPY_DISABLE_CPU_FEATURES": " ".join(disabled_features)}
        command = [sys.executable, "-"]
        return subprocess.check_output(command, input=program, env=environment, text=True).splitlines()

    features = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    assert printed(features) == printed([])


@pytest.mark.parametrize("stem", [True, False])
def test_the_rouge_score_preset_equals_rouge_score(stem):
    summaries, references = cases(60)
    expected = oracle.rouge_score(summaries, references, RougeScorer(MEASURES[:6], use_stemmer=stem))
    assert not oracle.differences(summaries, references, expected, preset="rouge_score", stemming=stem)


def test_the_nltk_dialect_equals_nltk():
    rules = f"{stemming.STEP_2} {stemming.STEP_3} {stemming.STEP_4} ment ent sion tion logi fulli y e ll at bl iz"
    suffixes = ["", *rules.replace(">", " ").split()]
    roots = "d", "ag", "hop", "hopp", "fe", "geo", "sayy", "yy", "contro", "gener", "2"
    words = {
        a + b + c for a in roots for b in suffixes for c in ("", "s", "ies", "ed", "ied", "eed", "ing", "ly", "ally")
    }
    nltk = PorterStemmer()
    assert not [word for word in words if len(word) > 3 and stemming.nltk_stem(word) != nltk.stem(word)]


def test_the_perl_dialect_has_irregular_forms_and_three_cuts():
    stems = {"mice": "mouse", "mouse": "mous", "better": "good", "agreement": "agreem", "accidental": "accid"}
    assert {word: stemming.perl_stem(word) for word in stems} == stems


FOUR = ["a b", "a c d e f g", "b c x", "y z a b q"]


@pytest.mark.parametrize(
    ("summary", "references", "metric", "options", "expected"),
    [
        ("dams broke\nrain fell", ["rain fell\ndams broke"], "rougeL", {}, 0.5),
        ("dams broke\nrain fell", ["rain fell\ndams broke"], "rougeLsum", {}, 1),
        ("a b\nc", ["b c"], "rouge2_recall", {}, 1),
        ("fox red", ["fox blue"], "rougeSU4", {}, 0.5),
        ("red fox", ["blue fox"], "rougeSU4", {}, 0),
        ("a 1 2 3 4 5 b", ["a b"], "rougeSU4_recall", {}, 0.5),
        ("a 1 2 3 4 5 b", ["a b"], "rougeSU_recall", {}, 1),
        ("a b c d", ["a b c d"], "rougeW_recall", {}, 0.75786),
        ("children went", ["child go"], "rouge1", {}, 1),
        ("children went", ["child go"], "rouge1", {"stemming": False}, 0),
        ("a b", FOUR[:2], "rouge1_recall", {}, 0.375),
        ("a b", FOUR[:2], "rouge1_recall", {"references": "best"}, 1),
        ("a b c", FOUR, "rouge1_recall", {}, 0.5),
        ("a b c", FOUR, "rouge1_recall", {"jackknife": True}, 0.50889),
        ("a b c", FOUR, "rouge1_recall", {"jackknife": True, "references": "best"}, (3 + 2 / 3) / 4),
        ("a b c", FOUR[:1], "rouge1_recall", {"jackknife": True}, 1),
        ("a , b c", ["a b x y"], "rouge1_recall", {"word_limit": 3}, 2 / 3),
        ("река вышла", ["Река вышла"], "rouge2", {}, 1),
        ("河水上涨", ["河水下降"], "rouge1", {}, 0.5),
        ("café", ["caf"], "rouge1", {}, 1),
        ("café", ["caf"], "rouge1", {"tokenizer": "unicode"}, 0),
        ("rain река", ["rain"], "rouge1_precision", {}, 1),
    ],
)
def test_values_worked_by_hand(summary, references, metric, options, expected):
    assert one(summary, references, metric, **options) == pytest.approx(expected, abs=5e-6)


def test_the_ascii_tokenizer_warns_of_other_scripts():
    with pytest.warns(UserWarning, match="tokenizer: auto"):
        assert one("река", ["река"], "rouge1", preset="rouge_score") == 0


@pytest.mark.parametrize(("summary", "references"), [("", ["a b"]), ("a b", [""]), ("a b", []), ("\n", ["..."])])
def test_empty_texts_score_zero(summary, references):
    assert not np.any(list(score([summary], [references], MEASURES, RougeSettings()).values()))


def test_bad_calls_are_refused():
    for summaries, references, measure in (["a"], [], "rouge1"), (["a"], ["a"], "rouge1"), (["a"], [["a"]], "rougeX"):
        with pytest.raises(InputError):
            score(summaries, references, [measure], RougeSettings())


@given(st.lists(st.tuples(texts, groups), max_size=5), st.sampled_from(["pooled", "best"]), st.booleans())
def test_a_score_is_between_0_and_1_and_depends_on_its_own_texts_alone(pairs, references, jackknife):
    settings = RougeSettings(references=references, jackknife=jackknife)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scoring, "BATCH", 3)
        together = score([summary for summary, _ in pairs], [group for _, group in pairs], MEASURES, settings)
    for index, (summary, group) in enumerate(pairs):
        for metric, (value,) in score([summary], [group], MEASURES, settings).items():
            assert 0 <= value == together[metric][index] <= 1


@given(st.text(st.characters(categories=["L", "Nd"]), min_size=1))
def test_a_copy_scores_one_in_any_script(text):
    assert one(text, [text], "rouge1") == one(text, [text], "rougeLsum") == 1


@given(st.lists(st.text("ab", min_size=1, max_size=12)))
def test_equal_words_and_no_others_share_a_number(words):
    tokens = encode([" ".join(words).encode()], str).tokens.tolist()
    assert [tokens.index(token) for token in tokens] == [words.index(word) for word in words]


def test_every_setting_shows_in_the_signature():
    changes = {"preset": "rouge_score", "stemming": False, "references": "best", "jackknife": True, "word_limit": 9}
    changes["tokenizer"] = "ascii"
    assert changes.keys() == RougeSettings.model_fields.keys()
    signatures = {RougeSettings(**{name: value}).signature() for name, value in changes.items()}
    assert len(signatures - {RougeSettings().signature()}) == len(changes)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_reports_metrics_that_exist(preset):
    settings = RougeSettings(preset=preset)
    assert set(settings.rules().reported) <= score([], [], MEASURES, settings).keys()


def test_settings_load_without_numpy():
    subprocess.run(
        [sys.executable, "-c", "import sys, topickeep.rouge.settings; exit('numpy' in sys.modules)"], check=True
    )
