"""The encoder of the recurrent networks."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Two plain LSTMs, of which the second reads each text reversed within its own length.

    torch's bidirectional LSTM would need packed sequences to skip the padding, and those are far slower. They
    also need the lengths on the host.
    """

    def __init__(self, input_size: int, width: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(input_size, width // 2, batch_first=True)
        self.back = nn.LSTM(input_size, width // 2, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Every position's state, and the two final states joined. `inputs` is texts x positions x input size."""
        texts, longest, _ = inputs.shape
        positions = torch.arange(longest, device=inputs.device)
        mirrored_positions = (lengths[:, None] - 1 - positions).clamp(min=0)  # texts x positions
        text_starts = longest * torch.arange(texts, device=inputs.device)[:, None]
        mirrored_rows = (text_starts + mirrored_positions).flatten()

        def reverse(vectors: Tensor) -> Tensor:
            return vectors.flatten(0, 1).index_select(0, mirrored_rows).view(vectors.shape)

        forward_states, _ = self.ahead(inputs)  # texts x positions x half the width
        reversed_states, _ = self.back(reverse(inputs))
        backward_states = reverse(reversed_states)

        states = torch.cat([forward_states, backward_states], dim=-1)  # texts x positions x width
        last_forward_state = forward_states.take_along_dim(mirrored_positions[:, :1, None], 1)[:, 0]
        final_state = torch.cat([last_forward_state, backward_states[:, 0]], dim=-1)  # texts x width
        return states, final_state
