"""Whether a premise entails a hypothesis, by a Hugging Face model that was trained to tell."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from topickeep.core.errors import InputError
from topickeep.neural.deberta import PackedDeberta, is_deberta_v3
from topickeep.neural.encoders import Encoder, Inputs, Padded
from topickeep.neural.hub import load

ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)
LABEL_NAMES = {
    ENTAILMENT: r"entail(ment|ed|s)?|support(s|ed)?|consistent|faithful",
    NEUTRAL: r"neutral|not enough info|(not |non ?|un|in)(entail(ment|ed)|supported|consistent|faithful)|hallucinated",
    CONTRADICTION: r"contradict(ion|ed|s|ory)?|refute[sd]",
}
Probabilities = NDArray[np.float32]


class Entailer:
    def __init__(self, folder: Path) -> None:
        self.columns = _columns(load("AutoConfig", folder).id2label, folder)
        self.encoder = Encoder(folder, "AutoModelForSequenceClassification")
        model = self.encoder.model
        can_pack = self.encoder.device == "cpu" and is_deberta_v3(model.config)
        self.packed = PackedDeberta(model, self.encoder.most_tokens) if can_pack else None

    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Probabilities:
        """Pairs x 3: entailment, neutral, contradiction. A model with two labels gives no contradiction."""
        pairs = list(zip(premises, hypotheses, strict=True))
        row_of = {pair: row for row, pair in enumerate(dict.fromkeys(pairs))}
        distinct = np.zeros((len(row_of), 3), np.float32)
        if row_of:
            distinct[:, self.columns] = self.encoder.run(self._tokenize(list(row_of)), self._classify)
        return distinct[[row_of[pair] for pair in pairs]]

    def _tokenize(self, pairs: Sequence[tuple[str, str]]) -> Inputs:
        """The premise is cut to fit. Only a hypothesis that would leave it almost no room is cut too."""
        tokenizer, most_tokens = self.encoder.tokenizer, self.encoder.most_tokens
        room = most_tokens - tokenizer.num_special_tokens_to_add(pair=True)
        hypotheses = tokenizer([hypothesis for _, hypothesis in pairs], add_special_tokens=False, verbose=False)
        encoded = []
        for (premise, hypothesis), tokens in zip(pairs, hypotheses["input_ids"], strict=True):
            cut = "only_first" if len(tokens) < room else "longest_first"
            encoded.append(tokenizer([premise], [hypothesis], truncation=cut, max_length=most_tokens))
        return {name: [pair[name][0] for pair in encoded] for name in encoded[0]}

    def _classify(self, batch: Padded) -> Probabilities:
        if self.packed:
            lengths = batch["attention_mask"].sum(dim=1).tolist()
            logits = self.packed.logits(batch["input_ids"][batch["attention_mask"].bool()], lengths)
        else:
            logits = self.encoder.model(**batch).logits  # pairs x labels
        probabilities: Probabilities = logits.float().softmax(dim=1).cpu().numpy()
        return probabilities


def _columns(labels: Mapping[int, str], folder: Path) -> list[int]:
    """Our column for each of the model's outputs."""
    names = [re.sub(r"[\W_]+", " ", str(labels[output]).lower()) for output in sorted(labels)]
    columns = [column for name in names for column, pattern in LABEL_NAMES.items() if re.fullmatch(pattern, name)]
    if len(names) < 2 or ENTAILMENT not in columns or len(set(columns)) != len(names):
        raise InputError(
            f"{folder} is no entailment model: its labels are {', '.join(map(str, list(labels.values())[:5]))}. "
            "`id2label` in its config.json must name entailment, neutral and contradiction, or entailment and "
            "not_entailment."
        )
    return columns
