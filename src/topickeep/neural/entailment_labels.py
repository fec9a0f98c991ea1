"""Which of a classifier's outputs mean entailment, neutral and contradiction."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)
NAMES = {
    ENTAILMENT: r"entail(ment|ed|s)?|support(s|ed)?|consistent|faithful",
    NEUTRAL: r"neutral|not enough info|(not |non ?|un|in)(entail(ment|ed)|supported|consistent|faithful)|hallucinated",
    CONTRADICTION: r"contradict(ion|ed|s|ory)?|refute[sd]",
}
NUMBERED = re.compile(r"(LABEL_)?\d+")
# Each hypothesis has a premise that entails it, one that is neutral, and one that contradicts it.
TRIALS = {
    "The shop is open.": ["The shop is open all day today.", "Anna has a brother.", "The shop is closed."],
    "Tom lost the race.": ["Tom lost the race on Sunday.", "Tom lives in Leeds.", "Tom won the race."],
}
Classifier = Callable[[list[tuple[str, str]]], NDArray[np.float32]]  # from pairs to pairs x outputs


def are_numbered(labels: Sequence[str]) -> bool:
    return len(labels) in {2, 3} and all(map(NUMBERED.fullmatch, labels))


def meanings_by_name(labels: Sequence[str]) -> list[int] | None:
    """Each output's meaning, or None if these are not an entailment model's labels."""
    names = [re.sub(r"[\W_]+", " ", label.lower()) for label in labels]
    meanings = [meaning for name in names for meaning, pattern in NAMES.items() if re.fullmatch(pattern, name)]
    are_all_known = len(set(meanings)) == len(names)
    return meanings if are_all_known and len(names) > 1 and ENTAILMENT in meanings else None


def meanings_by_trial(classify: Classifier) -> list[int] | None:
    """Many fact checkers only number their labels. Plain cases show what each means, and that the model is one."""
    outputs = classify([(premise, hypothesis) for hypothesis, premises in TRIALS.items() for premise in premises])
    answers = outputs.argmax(axis=1).reshape(len(TRIALS), 3)  # hypotheses x meanings
    has_three_labels = outputs.shape[1] == 3
    meanings = [ENTAILMENT, NEUTRAL, CONTRADICTION if has_three_labels else NEUTRAL]
    meaning_of = dict(zip(answers[0].tolist(), meanings, strict=True))
    if len(meaning_of) < outputs.shape[1] or any([meaning_of[answer] for answer in row] != meanings for row in answers):
        return None
    return [meaning_of[output] for output in sorted(meaning_of)]
