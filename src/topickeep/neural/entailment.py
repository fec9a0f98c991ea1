"""Whether a premise entails a hypothesis, by a Hugging Face model that was trained to tell."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from topickeep.core.errors import InputError
from topickeep.neural.deberta import PackedDeberta, is_deberta_v3
from topickeep.neural.encoders import Encoder, Inputs, Padded
from topickeep.neural.entailment_labels import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    are_numbered,
    meanings_by_name,
    meanings_by_trial,
)
from topickeep.neural.hub import load

__all__ = ["CONTRADICTION", "ENTAILMENT", "NEUTRAL", "Entailer", "Probabilities"]
Probabilities = NDArray[np.float32]


class Entailer:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        config = load("AutoConfig", folder)
        labels = [str(label) for _, label in sorted(config.id2label.items())]
        is_classifier = any(name.endswith("ForSequenceClassification") for name in config.architectures or [])
        columns = meanings_by_name(labels)
        if not columns and not (is_classifier and are_numbered(labels)):
            raise self._refusal(labels)

        self.encoder = Encoder(folder, "AutoModelForSequenceClassification")
        model = self.encoder.model
        can_pack = self.encoder.device == "cpu" and is_deberta_v3(model.config)
        self.packed = PackedDeberta(model, self.encoder.most_tokens) if can_pack else None

        columns = columns or meanings_by_trial(self._outputs)
        if not columns:
            raise self._refusal(labels)
        self.columns = columns  # ours, for each of the model's outputs

    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Probabilities:
        """Pairs x 3: entailment, neutral, contradiction. With two labels, "not entailed" counts as neutral."""
        pairs = list(zip(premises, hypotheses, strict=True))
        row_of = {pair: row for row, pair in enumerate(dict.fromkeys(pairs))}
        distinct = np.zeros((len(row_of), 3), np.float32)
        if row_of:
            distinct[:, self.columns] = self._outputs(list(row_of))
        return distinct[[row_of[pair] for pair in pairs]]

    def _outputs(self, pairs: Sequence[tuple[str, str]]) -> Probabilities:
        outputs = np.array(self.encoder.run(self._tokenize(pairs), self._classify))  # pairs x labels
        if np.isnan(outputs).any():
            raise InputError(f"{self.folder}: the model gives NaN in {self.encoder.model.dtype}. Try another model.")
        return outputs

    def _tokenize(self, pairs: Sequence[tuple[str, str]]) -> Inputs:
        """The premise is cut to fit. Only a hypothesis that would leave it no room is cut too."""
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

    def _refusal(self, labels: Sequence[str]) -> InputError:
        return InputError(
            f"{self.folder} is no entailment model: its labels are {', '.join(labels[:5])}. Choose one whose labels "
            "are entailment, neutral and contradiction, or entailment and not_entailment."
        )
