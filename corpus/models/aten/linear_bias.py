# A linear layer, spelled out.
def f(x: "f32[3,4]", w: "f32[4,2]", b: "f32[2]"):
    return x @ w + b
