#!/usr/bin/env python3
"""Runs the CUDA binding tests with tracing on, and writes which functions of cuda.h returned success.

Run it from the repository's root, on a machine with a GPU.
"""

import argparse
import fnmatch
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TRACED_CALL = re.compile(r"^yoke \[thread \d+\] (\w+)\(.*\) = (\w+) \(.*\n", re.MULTILINE)

NEEDS = {
    "cuGraphics*": "An OpenGL, Vulkan or Direct3D resource",
    "*ExternalSemaphore*": "A semaphore from Vulkan, Direct3D or NvSci",
    "cuCtx*PeerAccess": "A second GPU",
    "cuDeviceGetP2P*": "A second GPU",
    "cuMulticast*": "Several GPUs on an NVSwitch",
    "cuDeviceGetLuid": "Windows",
    "cuDeviceGetNvSciSyncAttributes": "The NvSciSync library",
    "cuMemBatchDecompressAsync": "A Blackwell GPU",
    "cuTensorMapEncodeIm2colWide": "A Blackwell GPU",
    "cuMemGetHandleForAddressRange": "A kernel driver with dma-buf",
    "cuCheckpointProcess*": "A test that suspends a process's GPU state",
    "cuGetExportTable": "The identifier of one of NVIDIA's undocumented tables",
    "cuLibraryGetUnifiedFunction": "A library built with unified function pointers",
}

PAGE = """# CUDA functions proven on a GPU

In a run of `tests/cu` on an {gpu} with driver {driver}, **{succeeded} of the {total} functions** in
CUDA 13.0's `cuda.h` returned success, called through their typed forms. {passed} tests passed,
{failed} failed and {skipped} were skipped.

A function counts only under the ABI that the 13.0 header selects: `cuCtxCreate` counts when `cuCtxCreate_v4`
succeeds. The statuses come from [tracing](tracing.md). To measure again and rewrite this page:

```sh
./dev build cu_test && scripts/cuda-coverage.py
```

## The others

They have typed forms, whose success no test has seen.

| function | what the driver answered | what it needs |
|---|---|---|
"""


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def run_suite(program: str, suite: str, seconds: int) -> str:
    return subprocess.run(
        ["timeout", "--signal=KILL", str(seconds), program, f"--gtest_filter={suite}*"],
        env=os.environ | {"YOKE_TRACE": "stderr"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    ).stdout


def header_symbols(header: str) -> set[str]:
    return set(re.findall(r"CUresult\s+(cu\w+)\s*\(", output_of("cc", "-E", "-P", "-x", "c", header)))


def statuses_by_symbol(log: str) -> dict[str, set[str]]:
    functions = json.loads(Path("api/cu/spec.json").read_text())["functions"]
    symbols = {function["name"]: function["symbol"] for function in functions}
    statuses = defaultdict(set)
    for name, status in TRACED_CALL.findall(log):
        statuses[symbols.get(name, name)].add(status)
    return statuses


def row(symbol: str, statuses: set[str]) -> str:
    answer = ", ".join(f"`{status.removeprefix('CUDA_ERROR_')}`" for status in sorted(statuses))
    need = next((text for pattern, text in NEEDS.items() if fnmatch.fnmatchcase(symbol, pattern)), "")
    return f"| `{symbol}` | {answer or 'not called'} | {need} |\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/bin/cu_test")
    parser.add_argument("--header", default="/usr/local/cuda/include/cuda.h")
    parser.add_argument("--page", type=Path, default=Path("docs/cuda-coverage.md"))
    parser.add_argument("--timeout", type=int, default=300, help="seconds for each suite")
    options = parser.parse_args()

    listing = output_of(options.program, "--gtest_list_tests")
    suites = re.findall(r"^\w+\.$", listing, re.MULTILINE)
    log = ""
    with ThreadPoolExecutor(6) as pool:
        for text in pool.map(lambda suite: run_suite(options.program, suite, options.timeout), suites):
            print(TRACED_CALL.sub("", text), flush=True)
            log += text

    statuses = statuses_by_symbol(log)
    symbols = header_symbols(options.header)
    others = sorted(symbol for symbol in symbols if "CUDA_SUCCESS" not in statuses[symbol])
    passed, skipped = (len(re.findall(rf"\[ +{word} \] \S+ \(", log)) for word in ("OK", "SKIPPED"))
    failed = len(re.findall(r"^  \w", listing, re.MULTILINE)) - passed - skipped
    first_gpu = output_of("nvidia-smi", "-i", "0", "--query-gpu=name,driver_version", "--format=csv,noheader")
    gpu, driver = first_gpu.strip().split(", ")
    succeeded = len(symbols) - len(others)
    counts = {"succeeded": succeeded, "total": len(symbols), "passed": passed, "failed": failed}
    options.page.write_text(
        PAGE.format(gpu=gpu, driver=driver, skipped=skipped, **counts)
        + "".join(row(symbol, statuses[symbol]) for symbol in others)
    )
    print(counts)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
