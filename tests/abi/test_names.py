"""The public names: those that are fixed, and their peace with other headers' macros."""

import csv
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

CXX = os.environ.get("CXX", "g++")
MINGW = shutil.which("x86_64-w64-mingw32-g++-posix")
CUDA = os.environ.get("CUDA_INCLUDE", "/usr/local/cuda/include")
FLAGS = ["-std=c++20", "-Iinclude", "-Igenerated/include", "-DCL_HPP_TARGET_OPENCL_VERSION=300"]
UNIX_HEADERS = ["cuda.h", "cuda_runtime.h", "CL/cl.h", "CL/opencl.hpp", "X11/Xlib.h", "sys/sysmacros.h"]
OURS = [
    f"yoke/{path.name}" for root in ("include", "generated/include") for path in Path(root).glob("yoke/*.hpp")
]
OURS = [header for header in OURS if header != "yoke/dlpack.hpp"]  # it needs the user's own dlpack.h
COMMENT_OR_TEXT = re.compile(r'//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|^\s*#.*', re.MULTILINE)


def run(compiler, headers, *flags):
    source = "".join(f"#include <{header}>\n" for header in headers)
    command = [compiler, *FLAGS, "-isystem", CUDA, *flags, "-xc++", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=False)


def macros(compiler, headers):
    """Each macro's name, with "(" after it if it is function-like."""
    result = run(compiler, headers, "-dM", "-E")
    assert result.returncode == 0, result.stderr
    found = re.findall(r"^#define (\w+)(\(?)(.*)", result.stdout, re.MULTILINE)
    return {name + bracket for name, bracket, text in found if text.strip() != name}


def words_in_our_headers():
    words = set()
    for path in [*Path("include").rglob("*.hpp"), *Path("generated/include").rglob("*.hpp")]:
        for name, bracket in re.findall(
            r"\b([A-Za-z]\w*)\s*(\(?)", COMMENT_OR_TEXT.sub("", path.read_text())
        ):
            words |= {name, name + bracket}
    return words


class Names(unittest.TestCase):
    def check_headers(self, compiler, headers):
        standard = {"NULL", "offsetof(", "SIZE_MAX"}
        clashes = (macros(compiler, headers) & words_in_our_headers()) - standard
        self.assertEqual({name for name in clashes if not re.match(r"U?INT\w*_M(AX|IN)$", name)}, set())
        for order in (headers + OURS, OURS + headers):
            result = run(compiler, order, "-fsyntax-only")
            self.assertEqual(result.returncode, 0, result.stderr[:3000])

    def test_our_headers_work_before_and_after_the_vendors_and_the_systems(self):
        missing = [header for header in UNIX_HEADERS if run(CXX, [header], "-M").returncode != 0]
        self.check_headers(CXX, [header for header in UNIX_HEADERS if header not in missing])
        if missing:
            self.skipTest(f"not installed, so not checked: {missing}")

    @unittest.skipUnless(MINGW, "mingw-w64 is not installed")
    def test_our_headers_work_before_and_after_windows_h(self):
        self.check_headers(MINGW, ["windows.h"])

    def test_the_fixed_names_are_bound_to_their_c_functions_in_both_forms(self):
        index = Path("generated/src/api_index.cpp").read_text()
        with Path("tests/abi/fixed_names.tsv").open() as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        self.assertEqual(len(rows), 159)
        for row in rows:
            start = f'{{"{row["library"]}", "{row["c_name"]}", "{row["name"]}",'
            self.assertTrue(start in index, start)
            _, raw, typed = index[index.index(start) :].split("\n", 3)[:3]
            self.assertIn(f" raw::{row['name']}(", raw)
            self.assertRegex(typed, rf"\b{row['name']}\(")


if __name__ == "__main__":
    unittest.main()
