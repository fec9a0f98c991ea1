"""Synonyms and derived nouns from WordNet 3.0."""

import shutil
import tempfile
import warnings
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError

PARTS_OF_SPEECH = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}  # by the start of a Penn tag


class WordNet:
    """Words come back in lower case, sorted, with spaces in a phrase. Each look-up is remembered."""

    def __init__(self, folder: Path) -> None:
        if missing := [name for name in ("lexnames", "index.noun", "data.noun") if not (folder / name).exists()]:
            raise InputError(
                f"{folder}: is not WordNet as NLTK keeps it (corpora/wordnet), since it lacks {missing[0]}."
            )
        import nltk
        from nltk.corpus.reader.wordnet import WordNetCorpusReader

        class Reader(WordNetCorpusReader):  # type: ignore[misc]
            def map_wn(self, version: str = "wordnet") -> None:
                """NLTK would load a second WordNet from its own downloads, to map other languages onto this one."""

        # NLTK reads only from folders on its path that no one else can write to, which rules out a shared store.
        self._private = tempfile.TemporaryDirectory()
        for path in filter(Path.is_file, folder.iterdir()):
            shutil.copyfile(path, Path(self._private.name, path.name))
        nltk.data.path.append(self._private.name)
        with warnings.catch_warnings(action="ignore"):
            self._reader: Any = Reader(self._private.name, None)
        self.synonyms, self.derived_nouns = cache(self._synonyms), cache(self._derived_nouns)

    def _synonyms(self, word: str, tag: str = "", senses: int | None = None) -> tuple[str, ...]:
        """The words of its commonest `senses`, itself included. An empty Penn `tag` means any part of speech."""
        parts = [PARTS_OF_SPEECH.get(tag[:2])] if tag else PARTS_OF_SPEECH.values()
        synsets = [synset for part in parts if part for synset in self._reader.synsets(word, part)[:senses]]
        return _names(lemma for synset in synsets for lemma in synset.lemmas())

    def _derived_nouns(self, verb: str) -> tuple[str, ...]:
        forms = (form for lemma in self._reader.lemmas(verb, "v") for form in lemma.derivationally_related_forms())
        return _names(form for form in forms if form.synset().pos() == "n")


def _names(lemmas: Iterable[Any]) -> tuple[str, ...]:
    return tuple(sorted({lemma.name().lower().replace("_", " ") for lemma in lemmas}))
