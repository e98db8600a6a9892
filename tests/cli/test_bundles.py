"""`yoke compile`, and bundles in `inspect` and `run`."""

import json

import numpy as np
from harness import EXAMPLES, NO_DRIVERS, ROOT, CommandTest, needs_cuda, needs_opencl

SAXPY = EXAMPLES / "saxpy.yk"
NO_NVRTC = {"YOKE_NVRTC_LIBRARY": "/nowhere/libnvrtc.so"}


class Bundles(CommandTest):
    def test_a_bundle_is_built_with_no_driver_and_runs_with_no_nvrtc(self):
        self.yoke("compile", SAXPY, "-o", "a $b.ykb", "--arch", "sm_80,compute_75", env=NO_DRIVERS)
        listing = self.yoke("inspect", "a $b.ykb", env=NO_DRIVERS | NO_NVRTC).stdout
        self.assertEqual(
            listing,
            "// saxpy.yk: sm_80, compute_75, source\nsaxpy(float, const float*, float*, unsigned)\n",
        )
        report = json.loads(self.yoke("inspect", "a $b.ykb", "--json", "--arch", "sm_80").stdout)
        self.assertEqual(report["bundle"]["architectures"], ["sm_80", "compute_75"])
        self.assertEqual(report["bundle"]["backends"], ["cuda", "opencl"])
        self.assertEqual(report["kernels"][0]["parameters"][1]["name"], "x")

        x = self.save("x.npy", np.arange(5, dtype="f4"))
        self.yoke("run", "a $b.ykb", "saxpy", 2, "in=x.npy", "out=y.npy,5", 5, env=NO_NVRTC)
        self.assert_saved("y.npy", 2 * x)
        self.refused(["run", "a $b.ykb", "saxpy", "--cover", 1, "-D", "A"], "compiled already", status=2)

    def test_a_failed_compile_leaves_the_earlier_bundle_whole(self):
        (self.folder / "bad.cu").write_text("__global__ void k() { oops; }")
        (self.folder / "k.ykb").write_text("earlier")
        self.refused(["compile", "bad.cu", "-o", "k.ykb"], "bad.cu(1)", "oops")
        self.refused(["compile", SAXPY, "-o", "k.ykb", "--arch", "sm_80,"], "no architecture ''")
        self.refused(["compile", SAXPY, "-o", "absent/k.ykb"], "cannot write absent/k.ykb")
        self.assertEqual((self.folder / "k.ykb").read_text(), "earlier")
        self.assertEqual(self.files(), ["bad.cu", "k.ykb"])

    def test_a_bundle_never_replaces_its_source(self):
        (self.folder / "k.cu").write_text("__global__ void k() {}")
        self.refused(["compile", "k.cu", "-o", "./k.cu", "--arch", "sm_80"], "its source")
        self.assertEqual((self.folder / "k.cu").read_text(), "__global__ void k() {}")

    def test_a_damaged_bundle_is_refused_by_name(self):
        whole = (ROOT / "tests/program/data/version1.ykb").read_bytes()
        (self.folder / "short.ykb").write_bytes(whole[:-1])
        self.refused(["inspect", "short.ykb"], "short.ykb", "truncated")
        self.refused(["run", "short.ykb", "advance", "--cover", 4], "short.ykb", "truncated")

    def test_with_no_nvrtc_the_way_to_a_bundle_for_opencl_is_named(self):
        self.refused(["compile", SAXPY, "-o", "k.ykb"], "cannot load NVRTC", "--opencl-only", env=NO_NVRTC)

    @needs_opencl
    def test_a_bundle_of_opencl_c_runs_exactly_as_its_file_does(self):
        (self.folder / "n.cl").write_text(
            "kernel void n(global int* p) { p[get_global_id(0)] = get_global_size(0) * K; }"
        )
        self.yoke("compile", "n.cl", "-o", "n.ykb", "-D", "K=2", env=NO_NVRTC)
        self.yoke("run", "n.ykb", "n", "out=n.npy,3")
        self.assert_saved("n.npy", np.full(3, 6, "i4"))

    @needs_cuda
    def test_nvcc_builds_a_file_with_host_code(self):
        source = ROOT / "tests/program/data/host_code.cu"
        self.yoke("compile", source, "-o", "k.ykb", "--nvcc", "--arch", "compute_75")
        self.save("x.npy", np.ones(4, "f4"))
        self.yoke("run", "k.ykb", "clear<float>", "inout=x.npy,y.npy", "--exactly", 2, env=NO_NVRTC)
        self.assert_saved("y.npy", np.array([0, 0, 1, 1], "f4"))
