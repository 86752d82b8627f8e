import torch

CALLED = "gradients"

def f(x: "f32[]", w: "f32[]", u: "f32[]"):
    clone = x.clone()
    lerp = w.lerp_(u, u)
    return clone


RESULTS = "return, w"
GRADIENTS = "x, u"
