"""Linear layers in float32 through oneDNN. On an AMD processor, torch's usual library reaches half of that speed."""

import platform

import torch
from torch import Tensor, nn


class OneDnnLinear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, self.in_features).to_mkldnn()
        outputs = nn.functional.linear(rows, self.weight, self.bias).to_dense()  # (rows, out_features)
        return outputs.reshape(*inputs.shape[:-1], self.out_features)


def use_onednn(model: nn.Module) -> None:
    """For inference. It changes nothing on other devices, or in another precision."""
    if platform.machine() != "x86_64" or not torch.backends.mkldnn.is_available():  # type: ignore[no-untyped-call]
        return
    for module in model.modules():
        if type(module) is nn.Linear and module.weight.is_cpu and module.weight.dtype == torch.float32:
            module.__class__ = OneDnnLinear
