"""The first weights, as Fabbri et al. (2019) drew them."""

from torch import nn

from topickeep.neural.settings import Initialisation

UNIFORM_BOUND = 0.1


def initialise(network: nn.Module, scheme: Initialisation) -> None:
    """Draw the weights again, unless the scheme leaves that to each layer."""
    for name, weight in network.named_parameters():
        if scheme == "uniform" and weight.requires_grad:
            nn.init.uniform_(weight, -UNIFORM_BOUND, UNIFORM_BOUND)
        elif scheme == "glorot" and weight.dim() > 1:
            # The bound depends on a matrix's size, and this layer is two matrices in one.
            matrices = 2 if name.endswith("key_value.weight") else 1
            for matrix in weight.detach().chunk(matrices):
                nn.init.xavier_uniform_(matrix)
