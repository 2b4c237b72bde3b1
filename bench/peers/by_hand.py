"""W1: floors written by hand in C, with an inline SIMD sine."""
from measure import NATIVE, library, time_accel
from problems import SIZES, chain

for n in SIZES:
    compiled = library(f"hand{n}", NATIVE / "chain_hand.c", f"-DN={n}")
    time_accel(f"W1 N={n}", "dense LDLᵀ by hand", compiled.dense, chain(n))
    time_accel(f"W1 N={n}", "O(N) by hand", compiled.tension, chain(n))
