"""A small feed-forward network with several yes-or-no outputs, and its training by Adam.

A network is a list of layers. A layer is (inputs + 1, outputs): its weights, with the biases as a last row.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.special import expit

from topickeep.summarizers.keeper.grams import Floats, Mask

BATCH_SIZE = 1024
WEIGHT_PENALTY = 1e-4  # the factor of the L2 penalty, which leaves the biases alone

# These are Adam's usual settings (Kingma and Ba 2015).
MEAN_DECAY = 0.9
SQUARE_DECAY = 0.999
EPSILON = 1e-8


def random_layers(sizes: Sequence[int], generator: np.random.RandomState) -> list[Floats]:
    """Layers between so many units, from the inputs to the outputs, drawn as in Glorot and Bengio (2010)."""
    layers = []
    for inputs, outputs in pairwise(sizes):
        bound = np.sqrt(6 / (inputs + outputs))
        layer = generator.uniform(-bound, bound, (inputs + 1, outputs))
        layers.append(layer.astype(np.float32))
    return layers


def predict(layers: Sequence[Floats], inputs: Floats) -> Floats:
    """The chance of a yes for each output, as (examples, outputs)."""
    values = inputs
    for layer in layers[:-1]:
        values = _hidden(layer, values)
    return _chances(layers[-1], values)


def gradients(layers: Sequence[Floats], inputs: Floats, labels: Mask) -> list[Floats]:
    """Each layer's gradient of (the summed binary cross-entropy + the penalty) / the number of examples."""
    layer_inputs = [inputs]
    for layer in layers[:-1]:
        layer_inputs.append(_hidden(layer, layer_inputs[-1]))

    # `errors` is the gradient at a layer's outputs, before their activation. It is passed back a layer at a time.
    errors = _chances(layers[-1], layer_inputs[-1]) - labels  # (examples, outputs)
    layer_gradients = [np.empty_like(layer) for layer in layers]
    for number in reversed(range(len(layers))):
        weights = layers[number][:-1]
        gradient = layer_gradients[number]
        gradient[:-1] = layer_inputs[number].T @ errors + WEIGHT_PENALTY * weights
        gradient[-1] = errors.sum(axis=0)
        gradient /= len(inputs)
        if number > 0:
            was_active = layer_inputs[number] > 0
            errors = errors @ weights.T
            errors *= was_active  # ReLU's slope is 1 where the unit was active, and 0 elsewhere.
    return layer_gradients


class Adam:
    """Trains the layers in place (Kingma and Ba 2015, in the form at the end of their section 2)."""

    def __init__(self, layers: list[Floats]) -> None:
        self.layers = layers
        self.steps = 0
        self.mean_gradients = [np.zeros_like(layer) for layer in layers]
        self.mean_squares = [np.zeros_like(layer) for layer in layers]

    def train(self, inputs: Floats, labels: Mask, learning_rate: float, generator: np.random.RandomState) -> None:
        """Go through the examples once, in a random order."""
        order = generator.permutation(len(inputs))
        for start in range(0, len(order), BATCH_SIZE):
            batch = order[start : start + BATCH_SIZE]
            self._step(gradients(self.layers, inputs[batch], labels[batch]), learning_rate)

    def _step(self, layer_gradients: list[Floats], learning_rate: float) -> None:
        self.steps += 1
        # Both running means start at zero, and this corrects for it.
        step_size = learning_rate * np.sqrt(1 - SQUARE_DECAY**self.steps) / (1 - MEAN_DECAY**self.steps)
        for number, gradient in enumerate(layer_gradients):
            mean = MEAN_DECAY * self.mean_gradients[number] + (1 - MEAN_DECAY) * gradient
            mean_square = SQUARE_DECAY * self.mean_squares[number] + (1 - SQUARE_DECAY) * gradient**2
            self.layers[number] -= step_size * mean / (np.sqrt(mean_square) + EPSILON)
            self.mean_gradients[number] = mean
            self.mean_squares[number] = mean_square


def _hidden(layer: Floats, inputs: Floats) -> Floats:
    return np.maximum(_weighted_sums(layer, inputs), 0)


def _chances(layer: Floats, inputs: Floats) -> Floats:
    return np.asarray(expit(_weighted_sums(layer, inputs)))


def _weighted_sums(layer: Floats, inputs: Floats) -> Floats:
    weights = layer[:-1]
    biases = layer[-1]
    sums = inputs @ weights
    sums += biases
    return sums
