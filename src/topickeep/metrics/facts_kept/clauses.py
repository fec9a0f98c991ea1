"""A parsed sentence as clauses, each of which states one thing and can be read alone."""

from typing import NamedTuple

from topickeep.core.records import Sentence

SUBJECTS = {"nsubj", "nsubjpass", "csubj", "expl"}
AUXILIARIES = {"aux", "auxpass", "neg"}
OF_A_NAME = {"det", "compound", "amod", "poss", "case", "nummod", "nmod"}
RELATIVE_PRONOUNS = {"who", "which", "that"}
REPORTING = {"say", "tell", "report", "add", "write", "announce", "confirm", "explain", "note", "state"}
# What follows these words is asserted. What follows "if" or "unless" is not, so it stays with its main clause.
ASSERTING = {"after", "although", "as", "because", "since", "though", "when", "whereas", "while"}
CONDITIONAL = {"if", "unless"}
DETAILS = {"acl", "advcl", "amod", "appos", "intj", "npadvmod", "parataxis", "prep", "punct", "relcl"}
COMPLEMENTS = {"acomp", "agent", "attr", "ccomp", "dobj", "oprd", "xcomp"}
LOOSE_ENDS = " ,;:.!-–—\"'`“”‘’"


class Clause(NamedTuple):
    text: str
    core: str  # who did what to whom, without the details


def clauses(sentence: Sentence) -> list[Clause]:
    """In the sentence's order."""
    tree = _Tree(sentence)
    word_lists = [tree.clause(head) for head in tree.clause_heads if not tree.only_reports(head)]
    return [Clause(tree.spell(words), tree.spell(tree.without_details(words))) for words in word_lists]


class _Tree:
    """Words are given by their places in the sentence."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.children: list[list[int]] = [[] for _ in sentence.words]
        for word, head in enumerate(sentence.heads):
            if word != head:
                self.children[head].append(word)
        self.clause_heads = [word for word in range(len(sentence.words)) if self._heads_a_clause(word)]

    def clause(self, head: int) -> list[int]:
        """Its words, with the subject that it shares or that a relative pronoun stands for."""
        connectives = [word for word in self.children[head] if self._is_connective(word, head)]
        words = [word for word in self._phrase(head) if word not in connectives]
        if self.sentence.relations[head] == "relcl":
            pronoun = self._relative_pronoun(head)
            return self._name(self.sentence.heads[head]) + [word for word in words if word not in pronoun]
        return self._shared_words(head) + words

    def only_reports(self, head: int) -> bool:
        """As "police said" does, once what they said is a clause of its own."""
        return self._reports(head) and any(word in self.clause_heads for word in self._dependents(head, {"ccomp"}))

    def without_details(self, words: list[int]) -> list[int]:
        details = [word for word in words if self.sentence.heads[word] in words and self._is_detail(word)]
        left_out = {word for detail in details for word in self._phrase(detail)}
        return [word for word in words if word not in left_out]

    def spell(self, words: list[int]) -> str:
        text = ""
        for word, following in zip(words, [*words[1:], None], strict=False):
            is_joined = following == word + 1 and not self.sentence.spaces[word]
            text += self.sentence.words[word] + ("" if is_joined else " ")
        return " ".join(text.split()).strip(LOOSE_ENDS)

    def _heads_a_clause(self, word: int) -> bool:
        relation = self.sentence.relations[word]
        head = self.sentence.heads[word]
        if head == word:
            return True
        if not self.sentence.tags[word].startswith("VB"):
            return False
        has_subject = bool(self._dependents(word, SUBJECTS))
        match relation:
            case "conj":
                return "or" not in self._lemmas(head, {"cc"}) and self._heads_a_clause(head)
            case "advcl":
                return has_subject and bool(self._lemmas(word, {"mark", "advmod"}) & ASSERTING)
            case "relcl":
                return bool(self._relative_pronoun(word))
            case "ccomp":  # One that comes before its head's subject is a sentence that ran into the next.
                return has_subject and (self._reports(head) or word < head)
            case "parataxis":
                return has_subject
        return False

    def _is_detail(self, word: int) -> bool:
        relation = self.sentence.relations[word]
        head = self.sentence.heads[word]
        if word in self.clause_heads or self._lemmas(word, {"mark"}) & CONDITIONAL:
            return False
        if relation == "prep":  # "Stole from Jones" needs its phrase, and "stole a car on Monday" does not.
            lacks_complement = self.sentence.tags[head].startswith("VB") and not self._dependents(head, COMPLEMENTS)
            following = [other for other in self._dependents(head, {"prep"}) if other > head]
            return self.sentence.lemmas[word] != "of" and not (lacks_complement and following[:1] == [word])
        return relation in DETAILS

    def _reports(self, word: int) -> bool:
        return self.sentence.lemmas[word] in REPORTING and not self._dependents(word, {"neg"})

    def _is_connective(self, word: int, head: int) -> bool:
        relation = self.sentence.relations[word]
        if relation == "cc":
            return word < head or any(verb in self.clause_heads for verb in self._dependents(head, {"conj"}))
        return relation == "mark" or (word < head and self.sentence.lemmas[word] in ASSERTING and relation == "advmod")

    def _shared_words(self, head: int) -> list[int]:
        """In "she was arrested and charged", the second verb takes "she was" from the first."""
        if self.sentence.relations[head] != "conj" or self._dependents(head, SUBJECTS):
            return []
        first = self.sentence.heads[head]
        if self.sentence.relations[first] == "relcl":
            subject = self._name(self.sentence.heads[first])
        else:
            subject = [word for noun in self._dependents(first, SUBJECTS) for word in self._phrase(noun)]
        has_same_form = self.sentence.tags[head] == self.sentence.tags[first]
        shares_auxiliaries = has_same_form and not self._dependents(head, AUXILIARIES)
        auxiliaries = self._dependents(first, AUXILIARIES) if shares_auxiliaries else []
        return (subject or self._shared_words(first)) + auxiliaries

    def _relative_pronoun(self, verb: int) -> list[int]:
        return [word for word in self._dependents(verb, SUBJECTS) if self.sentence.lemmas[word] in RELATIVE_PRONOUNS]

    def _name(self, noun: int) -> list[int]:
        """The noun with the words before it that say which is meant."""
        modifiers = [word for modifier in self._dependents(noun, OF_A_NAME) for word in self._phrase(modifier)]
        return sorted([*modifiers, noun])

    def _phrase(self, head: int) -> list[int]:
        """The word and all that depend on it, but for other clauses."""
        words = [head]
        for word in words:  # it grows as it is read
            words += [child for child in self.children[word] if child not in self.clause_heads]
        return sorted(words)

    def _dependents(self, head: int, relations: set[str]) -> list[int]:
        return [word for word in self.children[head] if self.sentence.relations[word] in relations]

    def _lemmas(self, head: int, relations: set[str]) -> set[str]:
        return {self.sentence.lemmas[word] for word in self._dependents(head, relations)}
