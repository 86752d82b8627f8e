# The smallest element of each row, and of all.
def f(x: "f32[3,4]"):
    return x.amin([1], keepdim=True), x.amin()
