"""Tags, entities and parses from spaCy, word relations from WordNet, and fetching the two."""
