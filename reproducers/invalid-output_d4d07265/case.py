import torch

CALLED = "gradients, views"

def arguments(x: "f32[1,3]", w: "f32[1,3]"):
    return [w, x[0:1], x[0:0]]


def f(w, slice_scatter, y):
    slice_scatter.copy_(w)
    return y


RESULTS = "return"
GRADIENTS = "w"
