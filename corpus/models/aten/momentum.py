# A step of gradient descent with momentum.
def f(p: "f32[3]", v: "f32[3]", g: "f32[3]"):
    v.mul_(0.5).add_(g)
    p.sub_(v, alpha=2)
    return ()
