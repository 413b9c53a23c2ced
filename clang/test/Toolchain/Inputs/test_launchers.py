"""ccache, sccache and distcc give the objects that clang alone gives."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

TOOLCHAIN, EXAMPLES = map(Path, sys.argv[1:])
CLANG = TOOLCHAIN / "bin/clang"
JOBS = [
    "matmul.c -O3 -march=x86-64-v3",
    "matmul.c -O3 -march=x86-64-v3 -fno-polly",
    "matmul.c -O3 -march=x86-64-v3 -fpolly=parallel",
    "matmul.c -O2 -flto=thin",
    "shortest_paths.cpp -O2",
]
OFFLOADING = {
    "lib/libomptarget.so": "openmp/heat.c -O2 -fopenmp --offload-targets=x86_64-pc-linux-gnu",
    "include/sycl": "sycl/vector_add.cpp -O1 -fsycl",
}
OFFLOADING_JOBS = [job for x, job in OFFLOADING.items() if (TOOLCHAIN / x).exists()]
DEVICE_ONLY = """
#pragma omp declare target
#ifdef ON_DEVICE
int value = VALUE;
#endif
#pragma omp end declare target
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class LaunchersTest(unittest.TestCase):
    def setUp(self):
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp")))
        self.top.chmod(0o755)
        shutil.copytree(EXAMPLES, self.top, dirs_exist_ok=True)
        self.environment = dict(os.environ, HOME=str(self.top))

    def run_here(self, *command):
        return subprocess.check_output(
            command, cwd=self.top, env=self.environment, text=True
        )

    def compile(self, job, *launcher):
        self.run_here(*launcher, CLANG, *job.split(), "-c", "-o", "out.o")
        return (self.top / "out.o").read_bytes()

    def check(self, launcher, jobs, rounds):
        objects = [self.compile(job) for job in jobs]
        self.assertEqual(len(set(objects)), len(jobs))
        for job, wanted in rounds * list(zip(jobs, objects, strict=True)):
            self.assertTrue(self.compile(job, launcher) == wanted, job)

    def check_cache(self, launcher):
        self.check(launcher, JOBS, rounds=2)
        objects = set()
        for level in "12":
            pipeline = self.top / "my.pipeline"
            pipeline.write_text(f"default<O{level}>")
            os.utime(pipeline, (0, 0))  # ccache distrusts a new file.
            job = "matmul.c -O2 -fpass-pipeline=my.pipeline"
            objects |= {self.compile(job), self.compile(job, launcher)}
            self.assertEqual(len(objects), int(level))

    def serve(self, port, *command):
        server = self.enterContext(subprocess.Popen(command, env=self.environment))
        self.addCleanup(server.terminate)
        while server.poll() is None:
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    return
            time.sleep(0.05)
        self.fail(f"{command[0]} did not start")

    def test_ccache(self):
        self.environment["CCACHE_SLOPPINESS"] = "include_file_ctime"
        self.check_cache("ccache")
        hits = re.findall(
            r"_cache_hit\t(\d+)", self.run_here("ccache", "--print-stats")
        )
        self.assertEqual(sum(map(int, hits)), len(JOBS))
        self.check("ccache", OFFLOADING_JOBS, rounds=2)

    @unittest.skipUnless((TOOLCHAIN / "lib/libomptarget.so").exists(), "no offloading")
    def test_ccache_sees_what_only_a_device_compiles(self):
        job = "device.c -O1 -fopenmp --offload-targets=x86_64-pc-linux-gnu"
        job += " -Xarch_device -DON_DEVICE"
        objects = set()
        for value in "12":
            (self.top / "device.c").write_text(DEVICE_ONLY.replace("VALUE", value))
            objects.add(self.compile(job, "ccache"))
        self.assertEqual(len(objects), 2)

    def test_sccache(self):
        port = free_port()
        self.environment["SCCACHE_SERVER_PORT"] = str(port)
        settings = ["SCCACHE_START_SERVER=1", "SCCACHE_NO_DAEMON=1"]
        self.serve(port, "env", *settings, "sccache")
        self.check_cache("sccache")
        statistics = self.run_here("sccache", "--show-stats")
        self.assertRegex(statistics, rf"Cache hits +{len(JOBS)}\n")

    def test_distcc(self):
        port = free_port()
        # The server gives up root, and may not be able to enter the checkout.
        remote = self.top / "remote"
        for pattern in ("bin/clang", "lib/libLLVM.so.*", "lib/libclang-cpp.so.*"):
            for file in TOOLCHAIN.glob(pattern):
                (remote / file.parent.name).mkdir(parents=True, exist_ok=True)
                shutil.copy(file, remote / file.parent.name)
        (self.top / "compilers").write_text(f"{remote}/bin/clang\n")
        self.environment |= {
            "DISTCC_CMDLIST": str(self.top / "compilers"),
            "DISTCC_HOSTS": f"127.0.0.1:{port}",
            "DISTCC_FALLBACK": "0",
            "TMPDIR": "/tmp",
            "DISTCC_SKIP_LOCAL_RETRY": "1",
        }
        options = f"--listen 127.0.0.1 --allow 127.0.0.1 --port {port} --jobs 1"
        self.serve(port, "distccd", "--daemon", "--no-detach", *options.split())
        self.check("distcc", JOBS, rounds=1)

        # The server refuses these, and distcc then compiles them here.
        del self.environment["DISTCC_SKIP_LOCAL_RETRY"]
        self.environment["DISTCC_FALLBACK"] = "1"
        self.check("distcc", OFFLOADING_JOBS, rounds=1)

    def test_memory_layout_does_not_matter(self):
        for job in JOBS:
            moved = self.compile(job, "env", "MALLOC_MMAP_THRESHOLD_=256")
            self.assertTrue(moved == self.compile(job), job)


unittest.main(argv=sys.argv[:1])
