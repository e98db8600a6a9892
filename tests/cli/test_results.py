"""A result replaces an earlier file whole or not at all."""

import io
import os
import resource
import select
import stat
import subprocess

import numpy as np
from harness import KERNELS, NO_DRIVERS, YOKE, CommandTest


class Results(CommandTest):
    def test_a_result_may_replace_its_input_through_a_link_and_keeps_its_permissions(self):
        x = self.save("x.npy", np.arange(5, dtype=np.float32))
        (self.folder / "x.npy").chmod(0o640)
        (self.folder / "link.npy").symlink_to("x.npy")
        self.run_kernel("add", 1, "inout=x.npy,link.npy", 5)
        self.assert_saved("x.npy", x + 1)
        self.assertEqual(stat.S_IMODE((self.folder / "x.npy").stat().st_mode), 0o640)
        self.assertEqual(self.files(), ["link.npy", "x.npy"])

    def test_a_failed_launch_leaves_earlier_files_whole(self):
        x = self.save("x.npy", np.arange(5, dtype=np.float32))
        self.refused(["run", KERNELS, "add", 1, "inout=x.npy,x.npy", 5, "--block", 10**6], "1000000")
        self.assert_saved("x.npy", x)
        self.assertEqual(self.files(), ["x.npy"])

    def test_when_one_result_cannot_be_written_none_is_replaced(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (8 << 20, 8 << 20))

        earlier = self.save("first.npy", np.ones(3))
        self.save("second.npy", earlier)
        outputs = ["out=first.npy,3,float64", "out=second.npy,2000000,float64"]
        words = ["run", KERNELS, "keep", *outputs, *["in=first.npy"] * 14, "--exactly", 1]
        self.refused(words, "cannot write second.npy", "too large", preexec_fn=limit_file_size)
        self.assert_saved("first.npy", earlier)
        self.assert_saved("second.npy", earlier)
        self.assertEqual(self.files(), ["first.npy", "second.npy"])

    def test_a_pipe_is_written_and_not_replaced(self):
        os.mkfifo(self.folder / "pipe")
        with open(os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
            self.run_kernel("add", 2, "out=pipe,3", 3)
            np.testing.assert_array_equal(np.load(io.BytesIO(pipe.read())), [2, 2, 2])
        self.assertTrue((self.folder / "pipe").is_fifo())

    def test_an_interrupted_run_leaves_no_temporary_file(self):
        earlier = self.save("first.npy", np.ones(3))
        os.mkfifo(self.folder / "pipe")
        outputs = ["out=first.npy,3,float64", "out=pipe,2000000,float64"]
        words = [YOKE, "run", KERNELS, "keep", *outputs, *["in=first.npy"] * 14, "--exactly", "1"]
        # The pipe is never read, so the run stops there, between writing the first result and renaming it.
        with open(os.open(self.folder / "pipe", os.O_RDWR), "rb") as pipe:
            with subprocess.Popen(words, cwd=self.folder) as process:
                select.select([pipe], [], [], 60)
                meanwhile = self.files()
                process.terminate()
        self.assertEqual(len(meanwhile), 3)
        self.assertEqual(self.files(), ["first.npy", "pipe"])
        self.assert_saved("first.npy", earlier)

    def test_names_may_hold_spaces_commas_and_any_letters(self):
        x = self.save("ü, 1.npy", np.arange(3, dtype=np.float32))
        self.run_kernel("add", 1, "inout=ü, 1.npy,名=,2.npy", 3)
        self.run_kernel("copy", "in=名=,2.npy", 'out=[a,b] "c".npy,3', 3)
        self.assert_saved('[a,b] "c".npy', x + 1)

    def test_a_result_that_cannot_be_written_is_refused_before_the_run(self):
        (self.folder / "data").mkdir()
        for result, cause in [("absent/y.npy", "No such file"), ("data", "directory")]:
            self.refused(["run", KERNELS, "add", 1, f"out={result},3", 3], result, cause, env=NO_DRIVERS)

    def test_two_results_may_not_share_a_file(self):
        words = ["run", KERNELS, "copy", "out=y.npy,3", "out=./y.npy,3", 3]
        self.refused(words, "y.npy", "two results", status=2, env=NO_DRIVERS)
