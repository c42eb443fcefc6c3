#!/usr/bin/env python3
"""Reads generated GPU code, and fails for an emptied kernel, a spill or a missing wide load.

usage: scripts/device_code.py FILE...   (.ptx with the .log of ptxas -v, or AMD .s)
"""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

TUNED = ("team_pointwise", "team_overlapped", "team_stencil", "team_temporal", "team_direct", "team_columns")
TRAVERSALS = (*TUNED, "pointwise_loop", "stencil_mdrange", "stencil_shell", "column_loop", "gpu_box")


@dataclass
class Kernel:
    loads: int = 0
    wide_loads: int = 0
    stores: int = 0
    local_bytes: int = 0


def count(pattern: str, code: str) -> int:
    return len(re.findall(pattern, code))


def read(path: Path, kernels: dict[str, Kernel]) -> None:
    text = path.read_text()
    if path.suffix == ".ptx":
        for code in text.split(".entry ")[1:]:
            kernel = kernels.setdefault(code[: code.index("(")], Kernel())
            kernel.loads = count(r"\bld(\.global)?(\.nc)?(\.v\d)?\.[fbu](32|64)", code)
            kernel.wide_loads = count(r"\bld\.global(\.nc)?\.(v2\.[fbu]64|v4\.[fbu]32)", code)
            kernel.stores = count(r"\bst(\.global)?(\.v\d)?\.[fbu](32|64)", code)
    elif path.suffix == ".log":
        for name, size in re.findall(r"properties for (\w+)\n\s*(\d+) bytes stack frame", text):
            kernels.setdefault(name, Kernel()).local_bytes = int(size)
    else:
        for name, code in re.findall(r"^(\w+):[^\n]*\n(.*?)^; Occupancy", text, re.S | re.M):
            kernels[name] = Kernel(
                loads=count(r"(global|flat)_load", code),
                wide_loads=count(r"global_load_dwordx4", code),
                stores=count(r"(global|flat)_store", code),
                local_bytes=sum(map(int, re.findall(r"; ScratchSize: (\d+)", code))),
            )


def faults(name: str, traversal: str, kernel: Kernel) -> list[str]:
    found = []
    if kernel.loads == 0 or kernel.stores == 0:
        found.append("is empty")
    # Kokkos's own reduction keeps one double on the stack.
    if traversal in TUNED and kernel.local_bytes > (8 if "ParallelReduce" in name else 0):
        found.append(f"keeps {kernel.local_bytes} bytes in local memory")
    if re.search(r"::body<[24](, false)?>|double, \w+, [^>]+>::body<2, true>", name) and kernel.wide_loads == 0:
        found.append("has no 16-byte load")
    return found


def main() -> int:
    kernels: dict[str, Kernel] = {}
    for argument in sys.argv[1:]:
        read(Path(argument), kernels)
    names = subprocess.run(
        ["c++filt", "--no-recurse-limit"],
        input="\n".join(kernels),
        text=True,
        capture_output=True,
        check=True,
    ).stdout.splitlines()

    problems = []
    for traversal in TRAVERSALS:
        own = [(n, k) for n, k in zip(names, kernels.values()) if f"rafter::{traversal}<" in n]
        print(f"{traversal}: {len(own)} kernels, {sum(k.wide_loads > 0 for _, k in own)} with wide loads")
        if not own:
            problems.append(f"{traversal} was not compiled")
        for name, kernel in own:
            start = name.index(f"rafter::{traversal}<")
            problems += [f"{name[start:start + 160]} {f}" for f in faults(name, traversal, kernel)]
    for problem in problems[:20]:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
