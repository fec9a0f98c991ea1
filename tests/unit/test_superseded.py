import pytest

from topickeep.text.language import reading_in
from topickeep.text.superseded import MOST_UPDATES, superseded, updates

BOY_FOUND = "The boy who vanished from Elm Park was found safe on Monday."
RISEN = "The death toll from the flood in Peru has risen to 40."


@pytest.mark.parametrize("case", [str, str.capitalize])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A boy from Elm Park is still missing.", BOY_FOUND),
        ("The gunman who robbed the Elm bank remains at large.", "The gunman was arrested near the Elm bank."),
        ("The girl hit by a brick is in critical condition.", "A girl who was hit by a brick has died."),
        ("A flood in Peru killed at least twelve people.", RISEN),
        ("The death toll from the flood in Peru stood at 25.", RISEN),
    ],
)
def test_a_state_is_out_of_date_whichever_document_comes_first(old, new, case):
    assert updates([[case(old)], [case(new)]]) == [(0, 1)]
    assert superseded([[case(new)], [case(old)]]) == [False, True]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("A boy went missing from Elm Park on Friday.", BOY_FOUND),  # It stays true.
        ("A sailor from Oslo is still missing.", BOY_FOUND),
        ("Two other boys from Elm Park are still missing.", BOY_FOUND),
        ("A boy from Elm Park is still missing.", "Police hope that the boy from Elm Park will be found safe."),
        ("A flood in Peru killed 12 people in 1998.", RISEN),
        ("A flood in Peru killed 40 people.", RISEN),
    ],
)
def test_other_subjects_hopes_and_history_update_nothing(first, second):
    assert updates([[first], [second]]) == []


def test_an_appeal_is_about_the_subject_of_its_document():
    appeal = ["A boy went missing from Elm Park.", "Anyone with information should call the sheriff."]
    unrelated = ["A shop was robbed.", "Anyone with information should call the owners."]
    assert superseded([appeal, [BOY_FOUND], unrelated]) == [False, True, False, False, False]


def test_what_an_original_story_did_not_know_is_settled_by_its_update():
    story = ["Original story: A fire closed the mill.", "The cause of the mill fire is still unknown."]
    assert updates([["Update: A faulty lamp caused the mill fire.", *story]]) == [(2, 0)]
    assert updates([["A faulty lamp caused the mill fire.", *story]]) == []


def test_the_rules_do_nothing_in_another_language_or_without_text():
    assert superseded([[], []]) == []
    with reading_in("de"):
        assert superseded([["A boy from Elm Park is still missing.", BOY_FOUND]]) == [False, False]


def test_a_live_blog_is_not_compared_pair_by_pair():
    missing, found = ["A boy from Elm Park is still missing."] * 400, [BOY_FOUND] * 400
    assert superseded([missing, found]) == [True] * 400 + [False] * 400
    assert len(updates([missing, found])) == 400 * MOST_UPDATES
