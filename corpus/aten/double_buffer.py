# Two buffers that change places.
def f(a: "f32[3]", b: "f32[3]"):
    old = a.clone()
    a.copy_(b)
    b.copy_(old)
    return ()
