# A state that starts at zero.
def f(x: "s32[2,3]", y: "s32[2,3]"):
    return (y * 0 + x) * 2
