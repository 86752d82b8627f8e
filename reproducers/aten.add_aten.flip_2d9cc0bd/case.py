import torch

CALLED = "foreach"

def f(x: "s32[2]"):
    flip = torch.flip(x, [0])
    y = x
    torch._foreach_add_([y], [flip])
    return ()


RESULTS = "x"
