import torch


def f(x: "s32[1,1]", w: "f32[1,1]"):
    return ()


RESULTS = "x, w"
