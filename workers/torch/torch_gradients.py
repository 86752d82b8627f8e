"""The gradients that are compared."""

from collections.abc import Sequence

import torch


def gradients(
    returned: Sequence[torch.Tensor], inputs: Sequence[torch.Tensor]
) -> list[torch.Tensor]:
    """Those of the inputs, if each returned tensor has the gradient 1, 2, ..., 7, 1, 2, ..."""
    live = [y for y in returned if y.requires_grad]
    seeds = [(torch.arange(y.numel()) % 7 + 1).to(y.dtype).view(y.shape) for y in live]
    seeds = [seed.to(y.device) for seed, y in zip(seeds, live, strict=True)]
    found = torch.autograd.grad(live, inputs, seeds, allow_unused=True) if live else ()
    return [
        torch.zeros_like(x) if not found or found[k] is None else found[k]
        for k, x in enumerate(inputs)
    ]
