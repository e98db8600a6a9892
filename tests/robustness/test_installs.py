"""Half-working installs: the devices that work are listed and run kernels, and `yoke info` explains the rest."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ.get("YOKE_TEST_BIN", "build/bin")).resolve()
POCL = Path("/etc/OpenCL/vendors/pocl.icd")
STUB = Path(os.environ.get("CUDA_PATH") or "/usr/local/cuda") / "lib64/stubs/libcuda.so"
FAKE = {"YOKE_CUDA_LIBRARY": str(BIN / "libfake_cuda.so")}


@unittest.skipUnless(POCL.exists(), "PoCL, the device that works, is not installed")
class Installs(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.vendors = self.folder / "vendors"
        self.vendors.mkdir()
        shutil.copy(POCL, self.vendors)

    def yoke(self, env, *words, status=0):
        environment = {**os.environ, "OCL_ICD_VENDORS": str(self.vendors), "YOKE_DEVICE": "", **env}
        command = [BIN / "yoke", *words]
        done = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def assert_info(self, env, devices, *explanations):
        report = json.loads(self.yoke(env, "info", "--json").stdout)
        self.assertEqual([device["id"] for device in report["devices"]], devices)
        problems = " ".join(report["problems"] + [library["problem"] for library in report["libraries"]])
        text = self.yoke(env, "info").stdout
        for explanation in explanations:
            self.assertIn(explanation, problems)
            self.assertIn(explanation, text)

    def run_kernel(self, env, *options, status=0):
        (self.folder / "k.yk").write_text(
            "#include <yoke/kernel.h>\nKERNEL void k(GLOBAL uint* x) { *x = 0x21594f; }"
        )
        done = self.yoke(env, "run", "k.yk", "k", "out=x.npy,1", *options, status=status)
        if status == 0:
            self.assertTrue((self.folder / "x.npy").read_bytes().endswith(b"OY!\0"))
        return done

    def test_a_driver_with_no_device_is_passed_over(self):
        env = {**FAKE, "YOKE_FAKE_CUDA": "devices=0"}
        self.assert_info(env, ["opencl:0"], "CUDA_ERROR_NO_DEVICE")
        self.run_kernel(env)
        self.assertIn("CUDA_ERROR_NO_DEVICE", self.run_kernel(env, "--device", "cuda", status=1).stderr)

    def test_a_driver_with_no_nvrtc_has_devices_but_cannot_compile(self):
        env = {**FAKE, "YOKE_NVRTC_LIBRARY": "/nowhere/libnvrtc.so"}
        self.assert_info(env, ["cuda:0", "cuda:1", "opencl:0"], "/nowhere/libnvrtc.so")
        message = self.run_kernel(env, status=1).stderr
        self.assertIn("NVRTC", message)
        self.assertIn("/nowhere/libnvrtc.so", message)

    def test_an_icd_file_that_points_nowhere_is_named(self):
        (self.vendors / "gone.icd").write_text("/nowhere/driver.so\n")
        (self.vendors / "empty.icd").write_text("")
        self.assert_info(
            FAKE, ["cuda:0", "cuda:1", "opencl:0"], "gone.icd", "/nowhere/driver.so", "empty.icd"
        )

    def test_an_icd_file_that_names_some_other_library_is_named(self):
        (self.vendors / "other.icd").write_text("libm.so.6\n")
        self.assert_info(FAKE, ["cuda:0", "cuda:1", "opencl:0"], "other.icd", "libm.so.6")

    def test_a_driver_with_no_platform_is_named(self):
        (self.vendors / "idle.icd").write_text(f"{BIN}/libbroken_opencl.so\n")
        env = {**FAKE, "YOKE_TEST_NO_PLATFORM": "1"}
        self.assert_info(env, ["cuda:0", "cuda:1", "opencl:0"], "idle.icd", "finds no hardware")

    def test_a_broken_platform_does_not_hide_a_good_one(self):
        (self.vendors / "broken.icd").write_text(f"{BIN}/libbroken_opencl.so\n")
        env = {"YOKE_CUDA_LIBRARY": "/nowhere/libcuda.so.1"}
        self.assert_info(env, ["opencl:0"], "(Broken) does not work", "clGetDeviceIDs", "CL_OUT_OF_RESOURCES")
        self.run_kernel(env)

    @unittest.skipUnless(STUB.exists(), "the CUDA toolkit's stub is not installed")
    def test_the_toolkits_stub_is_recognised(self):
        self.assert_info({"YOKE_CUDA_LIBRARY": str(STUB)}, ["opencl:0"], "stub")
        if Path("/dev/nvidiactl").exists():
            self.skipTest("the search passes over the stub and finds this machine's real driver")
        shutil.copy(STUB, self.folder / "libcuda.so.1")
        self.assert_info({"LD_LIBRARY_PATH": str(self.folder)}, ["opencl:0"], "stub")
