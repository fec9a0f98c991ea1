import re

import pytest
from studies import Project, stories, write_jsonl

import topickeep
from topickeep.config import load_study
from topickeep.core.records import Cluster
from topickeep.text.budget import count_words, first_words
from topickeep.text.identify import other_language
from topickeep.text.keywords import Keywords
from topickeep.text.language import reading_in
from topickeep.text.sentences import split_sentences
from topickeep.text.tokenized import Tokenized
from topickeep.text.words import stop_words, words

TEXTS = {
    "de": (
        "Der Damm ist am Montag gebrochen, und der Fluss hat die Häuser der Stadt überflutet. Wir wissen noch nicht,"
        " warum."
    ),
    "fr": (
        "Le barrage a cédé lundi, et la rivière est entrée dans les maisons de la ville. Nous ne savons pas pourquoi."
    ),
    "es": (
        "La presa se rompió el lunes y el río inundó las casas de la ciudad. Todavía no sabemos por qué ha pasado esto."
    ),
    "nl": "De dam is maandag gebroken en de rivier heeft de huizen van het dorp overspoeld. Wij weten nog niet waarom.",
    "ru": "Плотина рухнула в понедельник, и река затопила дома. Мы ещё не знаем, почему это так.",
    "zh": "大坝在星期一倒塌了。河水淹没了城里的房子。我们还不知道这是为什么。",
}


@pytest.mark.parametrize("code", TEXTS)
def test_another_language_is_refused_until_it_is_named(code):
    with pytest.raises(topickeep.InputError, match=f"does not seem to be in English.*`language: {code}`"):
        topickeep.summarize(TEXTS[code])
    for method in "lexrank", "keeper", "sumy":
        assert set(topickeep.summarize(TEXTS[code], method, 16, language=code).split("\n")) <= set(
            re.split(r"(?<=\.) |(?<=。)", TEXTS[code])
        )


@pytest.mark.parametrize(
    "text",
    [
        "Dam breaks.",
        "Rio de Janeiro, La Paz, El Paso, Los Angeles win bids",
        "graph neural network node embedding",
        "1 2 3",
        "the dam \x07 broke \x85 on monday \ufffe , and it 's still raining .",
    ],
)
def test_terse_english_is_not_refused(text):
    assert other_language([text]) is None


def test_scores_use_the_languages_words_stems_and_stop_words():
    corpus = [{"documents": "Die Häuser und die Straßen.", "references": "Häuser überflutet"}]
    found = topickeep.score(corpus, ["Die Haus"], "rouge1,content_kept", language="de")
    assert found.value.tolist() == pytest.approx([1 / 2, 1 / 2**0.5])
    assert "stem:snowball-de" in found.attrs["signatures"]["rouge1"]
    assert topickeep.score([TEXTS["zh"]], ["大坝倒塌了。5 km"], "words", language="zh").value.tolist() == [7]


@pytest.mark.parametrize("part", [{"systems": {"guided": None}}, {"systems": {"summpip": None}}, {"metrics": "be"}])
def test_english_only_steps_refuse_before_any_job(part):
    with pytest.raises(topickeep.InputError, match="works only in English, but the dataset 'd' is in 'no'"):
        load_study({"datasets": {"d": {"format": "demo", "language": False}}} | part, "study")


def test_the_language_reaches_every_job_of_a_study(tmp_path):
    write_jsonl(tmp_path / "de.jsonl", [Cluster(str(n), [TEXTS["de"], f"Die Wahl {n} ist vorbei."]) for n in range(4)])
    project = Project(tmp_path)
    project.configure(
        datasets={"news": {"test": "de.jsonl", "language": "de-AT"}}, systems={}, topics={"counts": 2, "seeds": 1}
    )
    project.run("results/news/topics.csv")
    known = set(" ".join(project.table("topics.csv").words).split())
    assert "damm" in known
    assert not known & {"der", "die", "und", "ist"}


def test_a_mixed_corpus_and_a_language_without_rules_are_noticed():
    english, welsh = (
        "The dam broke and the river rose over the town.",
        "Torrodd yr argae ddydd Llun, gorlifodd yr afon.",
    )
    assert other_language([english] * 60 + [TEXTS["de"]] * 20) == "de"
    assert other_language([welsh] * 40) == ""
    assert other_language(["Плотина рухнула."]) is not None
    assert other_language(["댐이 무너졌다"]) == "ko"


def test_chinese_has_keywords_and_a_word_limit():
    assert "坝" in Keywords("ab", Tokenized.one_a_group(["坝坝", "河"])).counts("a", [], 1)
    corpus = [{"documents": TEXTS["zh"], "references": "大坝倒塌了。"}]
    found = topickeep.score(corpus, ["大坝倒塌了。河水淹没了房子。"], "rouge1", language="zh", rouge={"word_limit": 5})
    assert found.value.tolist() == [1]


def test_made_up_stories_are_taken_for_english():
    assert all(other_language(cluster.documents) is None for cluster in stories(40))


@pytest.mark.parametrize("code", ["tr", "az"])
def test_dotted_and_dotless_i_are_different_letters(code):
    text = "Irmak İzmir IŞIK I\u0307KI\u0307 i\u0307ki KIR kir"
    expected = ["ırmak", "izmir", "ışık", "iki", "iki", "kır", "kir"]
    with reading_in(code):
        tokenized = Tokenized.one_a_group([text])
        assert words(text) == expected
    assert [tokenized.vocabulary[token] for token in tokenized.tokens] == expected
    assert words("Irmak İzmir") == ["irmak", "izmir"]


def test_turkish_capitals_match_in_rouge_and_stop_words():
    corpus = [{"documents": "Yağış nedeniyle ırmak taştı.", "references": "Irmak taştı. Işıklar söndü."}]
    found = topickeep.score(corpus, ["ırmak taştı, ışıklar söndü"], "rouge1,rouge2", language="tr")
    assert found.value.tolist() == [1, 1]
    with reading_in("tr"):
        assert set(words("NASIL İÇİN")) <= stop_words()


# Each text's words, which are written with nothing between them.
UNSPACED_WORDS = {
    "th": ["แม่น้ำ", "ล้น", "ตลิ่ง", "ท่วม", "ตลาด"],
    "lo": ["ຝົນຕົກ", "ໜັກ", "ເຮັດໃຫ້", "ນ້ຳ", "ຖ້ວມ"],
    "km": ["ភ្លៀង", "ធ្លាក់", "ខ្លាំង", "លិច", "ផ្សារ"],
    "my": ["မိုးသည်းထန်", "စွာ", "ရွာသွန်း", "သဖြင့်", "ဈေး"],
}


@pytest.mark.parametrize("code", UNSPACED_WORDS)
@pytest.mark.parametrize("as_english", [False, True])
def test_unspaced_text_is_scored_by_its_words(code, as_english):
    summary = "".join(UNSPACED_WORDS[code])
    reference = "".join(UNSPACED_WORDS[code][:4])
    corpus = [{"documents": summary, "references": reference}]
    found = topickeep.score(corpus, [summary], "rouge1,words", language="en" if as_english else code)
    assert found.value.tolist() == pytest.approx([8 / 9, 5], abs=1e-4)
    assert other_language([summary]) == code


def test_a_thai_budget_cuts_between_words():
    text = "(แม่น้ำล้น5km) ตลาด"
    assert count_words(text) == Tokenized.one_a_group([text]).lengths()[0] == 4
    assert first_words(text, 1) == "(แม่น้ำ"
    assert words("แม่น้\u0e4d\u0e32ล้น") == words("แม่น้ำล้น")


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("th", ["ฝนตกหนักทำให้แม่น้ำล้นตลิ่ง", "ดร.สมชายกล่าวเมื่อ พ.ศ. 2560 ว่าชาวบ้านปลอดภัย"]),
        ("km", ["ភ្លៀងធ្លាក់ខ្លាំង។", "ទឹកជន់លិចផ្សារ។"]),
    ],
)
def test_sentences_without_full_stops(code, sentences):
    with reading_in(code):
        assert split_sentences(" ".join(sentences)) == sentences
