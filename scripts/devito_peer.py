#!/usr/bin/env python3
"""Times rafter's wave step in Devito, and prints the best blocks and their median seconds as JSON.

usage: DEVITO_LANGUAGE=openmp PYTHON scripts/devito_peer.py SIDE [BLOCKS]

Two time levels share their memory as rafter's do, and one step is checked with NumPy.
"""

import importlib
import json
import sys
from itertools import product
from statistics import median

devito = importlib.import_module("devito")
np = importlib.import_module("numpy")

WEIGHTS = (-205 / 72, 8 / 5, -1 / 5, 8 / 315, -1 / 560)
STEPS = 6


def main() -> None:
    side = int(sys.argv[1])
    devito.configuration["log-level"] = "ERROR"
    devito.configuration["profiling"] = "basic"
    grid = devito.Grid(shape=(side,) * 3, extent=(side - 1,) * 3, dtype=np.float64)
    u = devito.TimeFunction(name="u", grid=grid, time_order=2, space_order=8, save=devito.Buffer(2))
    speed = devito.Function(name="speed", grid=grid)
    random = np.random.default_rng(1)
    u.data[:] = random.random(u.shape)
    speed.data[:] = 0.05 + 0.05 * random.random(speed.shape)
    step = devito.Operator(devito.Eq(u.forward, 2 * u - u.backward + speed * u.laplace))

    now = np.array(u.data[1, :16, :16, :16])
    laplacian = sum(WEIGHTS[abs(d)] * np.roll(now, d, axis) for d in range(-4, 5) for axis in range(3))
    expected = 2 * now - np.array(u.data[0, :16, :16, :16]) + np.array(speed.data[:16, :16, :16]) * laplacian
    step.apply(time_m=1, time_M=1)
    if not np.allclose(u.data[0, 4:12, 4:12, 4:12], expected[4:12, 4:12, 4:12], atol=1e-6):
        sys.exit("devito_peer: the step is wrong")

    def seconds(blocks: list[int], calls: int) -> float:
        runs = (step.apply(time_m=1, time_M=STEPS, x0_blk0_size=blocks[0], y0_blk0_size=blocks[1]) for _ in range(calls))
        return float(median(sum(part.time for part in run.values()) / STEPS for run in runs))

    trials = [list(blocks) for blocks in product((8, 32, side // 2), (8, 16, 32, 64))]
    best = json.loads(sys.argv[2]) if len(sys.argv) > 2 else min(trials, key=lambda blocks: seconds(blocks, 1))
    print(json.dumps({"blocks": best, "seconds": seconds(best, 5)}))


if __name__ == "__main__":
    main()
