"""Synonyms and derived nouns from WordNet 3.0."""

import shutil
import tempfile
import warnings
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError

PARTS_OF_SPEECH = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}  # WordNet's names, by the start of a Penn tag
REQUIRED_FILES = ("lexnames", "index.noun", "data.noun")


class WordNet:
    """Words come back in lower case, sorted, with spaces in a phrase. Each look-up is remembered."""

    def __init__(self, folder: Path) -> None:
        for name in REQUIRED_FILES:
            if not (folder / name).exists():
                raise InputError(f"{folder}: is not WordNet as NLTK keeps it (corpora/wordnet), since it lacks {name}.")

        # NLTK reads only from folders on its path that no one else can write to, which rules out a shared store.
        self._private_copy = tempfile.TemporaryDirectory()
        for path in folder.iterdir():
            if path.is_file():
                shutil.copyfile(path, Path(self._private_copy.name, path.name))
        self._reader = _open_reader(self._private_copy.name)

        self.synonyms = cache(self._synonyms)
        self.derived_nouns = cache(self._derived_nouns)

    def _synonyms(self, word: str, tag: str = "", senses: int | None = None) -> tuple[str, ...]:
        """The words of its commonest `senses`, itself included. An empty Penn `tag` means any part of speech."""
        lemmas = []
        for tag_start, part_of_speech in PARTS_OF_SPEECH.items():
            if not tag or tag.startswith(tag_start):
                for synset in self._reader.synsets(word, part_of_speech)[:senses]:
                    lemmas += synset.lemmas()
        return _names(lemmas)

    def _derived_nouns(self, verb: str) -> tuple[str, ...]:
        """The nouns that come from a verb, as "attacker" comes from "attack"."""
        related_forms = []
        for lemma in self._reader.lemmas(verb, "v"):
            related_forms += lemma.derivationally_related_forms()
        return _names(form for form in related_forms if form.synset().pos() == "n")


def _open_reader(folder: str) -> Any:
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """Do nothing. NLTK would load a second WordNet from its downloads, to map other languages onto this one."""

    nltk.data.path.append(folder)
    with warnings.catch_warnings(action="ignore"):
        return Reader(folder, None)


def _names(lemmas: Iterable[Any]) -> tuple[str, ...]:
    names = {lemma.name().lower().replace("_", " ") for lemma in lemmas}
    return tuple(sorted(names))
