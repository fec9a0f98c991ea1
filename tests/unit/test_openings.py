from pathlib import Path

import pytest

from topickeep.store.code import fingerprint
from topickeep.text.language import reading_in
from topickeep.text.openings import Openings, points_back

SOURCES = [
    "The mayor, Laura Okafor, closed the old bridge on Monday. Okafor said that it was unsafe.",
    "An engineer, Tunde Varga, inspected the bridge in May. Varga told police about a crack. Local police said little.",
]


def as_written(text):
    return text


def lower_cased(text):
    return ". ".join(sentence.capitalize() for sentence in text.split(". "))


@pytest.mark.parametrize("case", [as_written, lower_cased])
@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Laura Okafor closed the bridge, and Okafor will pay for it.", True),
        ("The mayor said she would close the bridge.", True),
        ("Police closed the bridge on Monday.", True),
        ("Engineers said they had found a crack.", True),
        ("This week the town closed its only bridge.", True),
        ("It is rare that a town closes its only bridge.", True),
        ("President Okafor closed the bridge.", True),
        ('"The bridge is unsafe," Tunde Varga said.', True),
        ("He said that the bridge was unsafe.", False),
        ("Police found him under the bridge.", False),
        ("On Monday, she closed the bridge.", False),
        ('"The bridge is unsafe," she said.', False),
        ('"The bridge is unsafe."', False),
        ("That angered the drivers.", False),
        ("It cost the town a million.", False),
        ("The decision came after an inspection.", False),
        ("But the bridge stayed open.", False),
        ("The town also closed a road.", False),
        ("Okafor closed the bridge.", False),
        ("The crack was shown to Mr. Varga in May.", False),
    ],
)
def test_an_opening_is_understood_with_nothing_before_it(sentence, expected, case):
    assert Openings(map(case, SOURCES)).allows(case(sentence)) == expected


def test_a_surname_is_enough_if_the_sources_have_no_fuller_name():
    assert Openings(["Okafor closed the bridge. Okafor said little."]).allows("Okafor closed the bridge.")


def test_the_rules_do_nothing_in_another_language():
    with reading_in("de"):
        assert not points_back("Also kam er her.")
        assert Openings(["Laura Okafor kam."]).allows("Okafor kam.")


@pytest.mark.parametrize("method", ["keeper", "guided", "summpip"])
def test_the_names_and_the_signs_count_in_the_key_of_each_method(method):
    modules = fingerprint(frozenset({f"topickeep.summarizers.{method}"})).modules
    assert {"openings.toml", "signs.toml"} <= {Path(module.path).name for module in modules.values()}


@pytest.mark.parametrize("start", ["Moments later,", "Two days later,", "Now, 75 years later,"])
def test_a_time_counted_from_an_earlier_one_cannot_open(start):
    assert not Openings([]).allows(f"{start} the river broke the dam.")
    assert Openings([]).allows("The river broke the dam, and the town flooded an hour later.")
