# To channels last, and back.
def f(x: "f32[2,3,4]"):
    return x.permute(0, 2, 1).permute(0, 2, 1) * 2
