# Counts that are added at indices.
import torch


def f(counts: "f32[4]", weights: "f32[3]"):
    counts.index_add_(0, torch.tensor([1, 3, 1]), weights)
    return counts.sum()
