# Scores without the diagonal.
def f(x: "f32[3,3]", d: "f32[3]"):
    y = x * 2
    y.diagonal().copy_(d)
    return y
