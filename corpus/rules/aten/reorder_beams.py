# Beams that are reordered in place.
import torch


def f(beams: "f32[3,2]"):
    beams.copy_(beams.index_select(0, torch.tensor([2, 0, 1])))
    return beams + 1
