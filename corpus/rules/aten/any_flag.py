# Whether a row has a flag set.
def f(m: "pred[2,3]"):
    return m.amax([1]), m.amin([0])
