# Two sums, and two differences.
def f(a: "f32[2,3]", b: "f32[2,3]", c: "f32[2,3]", d: "f32[2,3]"):
    return a + b, c + d, a - b, c - d
