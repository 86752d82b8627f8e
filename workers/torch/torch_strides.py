"""Gives an input other strides."""

import torch


def transposed(x: torch.Tensor) -> torch.Tensor:
    """The same numbers, stored with their axes reversed, or as an image with channels last."""
    order = [0, 2, 3, 1] if x.dim() == 4 else list(reversed(range(x.dim())))
    return torch.empty_permuted(x.shape, order, dtype=x.dtype, device=x.device).copy_(x)
