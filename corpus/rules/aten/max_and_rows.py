# The largest element of each row, and of all.
def f(x: "f32[3,4]"):
    return x.amax([1]), x.max()
