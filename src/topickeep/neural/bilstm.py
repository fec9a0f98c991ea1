"""The encoder of the recurrent networks."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Two plain LSTMs, of which the second reads each text reversed within its own length.

    torch's bidirectional LSTM would need packed sequences to skip the padding, and those are far slower.
    """

    def __init__(self, input_size: int, width: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(input_size, width // 2, batch_first=True)
        self.back = nn.LSTM(input_size, width // 2, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Every position's state, and the two final states joined. `inputs` is texts x positions x input size."""
        rows = torch.arange(len(inputs), device=inputs.device)
        positions = torch.arange(inputs.shape[1], device=inputs.device)
        mirrored_positions = (lengths[:, None] - 1 - positions).clamp(min=0)  # texts x positions

        def reverse(vectors: Tensor) -> Tensor:
            return vectors[rows[:, None], mirrored_positions]

        forward_states, _ = self.ahead(inputs)  # texts x positions x half the width
        reversed_states, _ = self.back(reverse(inputs))
        backward_states = reverse(reversed_states)

        states = torch.cat([forward_states, backward_states], dim=-1)  # texts x positions x width
        final_state = torch.cat([forward_states[rows, lengths - 1], backward_states[:, 0]], dim=-1)  # texts x width
        return states, final_state
