import torch

CALLED = "gradients"

def f(x: "f32[]", w: "f32[]"):
    y = x.addcmul_(w, x)
    return ()


RESULTS = "x"
GRADIENTS = "w"
