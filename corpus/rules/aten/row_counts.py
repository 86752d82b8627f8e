# The number of tokens before each place, from a mask that hides nothing.
import torch


def f(x: "s64[2,3]"):
    return x * torch.full([2, 3], True).to(torch.int32).cumsum(1) - 1
