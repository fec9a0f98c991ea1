# Compute nodes often have no internet.
use rule job as download with:
    wildcard_constraints:
        stage="download",
    localrule: True


# Read a dataset and remove its markup.
use rule job as prepare with:
    wildcard_constraints:
        stage="prepare",
    localrule: study.is_quick("prepare")


# Sentences and words, once for every system's scores.
use rule job as tokenize with:
    wildcard_constraints:
        stage="tokenize",
    localrule: study.is_quick("tokenize")


# Flag boilerplate and duplicate documents.
use rule job as screen with:
    wildcard_constraints:
        stage="screen",
    localrule: study.is_quick("screen")


# What was flagged, what was removed, and what the topic model knows.
use rule job as audit with:
    wildcard_constraints:
        stage="audit",
    localrule: study.is_quick("audit")


# spaCy's model and WordNet, by way of the user's cache.
use rule job as fetch with:
    wildcard_constraints:
        stage="fetch",
    localrule: True


# Tags, entities and parses, in shards, for every system and metric that needs them.
use rule job as annotate with:
    wildcard_constraints:
        stage="annotate",
