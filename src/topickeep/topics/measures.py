"""The metrics that need a topic model, with their titles and directions."""

from topickeep.core.records import Measure

KEPT_MEASURES = {
    "topics_kept": Measure("Topics kept", higher_is_better=True),
    "junk_rate": Measure("Junk", higher_is_better=None),
}
DIVERGENCE_MEASURES = {
    "kl": Measure("KL divergence", higher_is_better=False),
    "js": Measure("Jensen-Shannon divergence", higher_is_better=False),
    "kl_equal_length": Measure("KL at equal length", higher_is_better=False),
    "kl_random": Measure("KL of a random extract", higher_is_better=None),
    "js_random": Measure("Jensen-Shannon of a random extract", higher_is_better=None),
    "kl_excess": Measure("KL beyond a random extract's", higher_is_better=False),
    "no_known_word": Measure("No known word", higher_is_better=None),
}
TOPIC_MEASURES = KEPT_MEASURES | DIVERGENCE_MEASURES
