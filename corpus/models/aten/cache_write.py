# A new key in a cache.
def f(cache: "f32[2,4]", k: "f32[2,1]", q: "f32[2,4]"):
    cache[:, 2:3] = k
    return (cache * q).sum([1])
