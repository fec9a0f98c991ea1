# ROUGE, content kept, length, copy rate and coverage, for each system.
use rule job as score with:
    wildcard_constraints:
        stage="score",
    localrule: study.is_quick("score")


# Means, intervals, paired tests and ranks.
use rule job as leaderboard with:
    wildcard_constraints:
        stage="leaderboard",
    localrule: study.is_quick("leaderboard")


# The orderings under every K, prior and divergence.
use rule job as robustness with:
    wildcard_constraints:
        stage="robustness",
    localrule: study.is_quick("robustness")


# Section 4: the three questions.
use rule job as answers with:
    wildcard_constraints:
        stage="answers",
    localrule: study.is_quick("answers")


# Datasets side by side, relative to their controls.
use rule job as compare_datasets with:
    wildcard_constraints:
        stage="compare_datasets",
    localrule: study.is_quick("compare_datasets")


# People's ratings of one system, as further scores.
use rule job as ratings with:
    wildcard_constraints:
        stage="ratings",
    localrule: True


# How each metric agrees with those ratings.
use rule job as agreement with:
    wildcard_constraints:
        stage="agreement",
    localrule: True


# Our means beside published figures.
use rule job as compare_published with:
    wildcard_constraints:
        stage="compare_published",
    localrule: True
