"""The packages are whole and stand on their own."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from conure import archives, bundling, series
from conure.distribution import MANIFEST
from conure.support import BUILD, REPO, TOOLCHAIN, files_under
from conure.toolchain import DOCUMENTS, LICENCES


def output(*command, **options):
    return subprocess.check_output(
        command, text=True, stderr=subprocess.STDOUT, **options
    )


class PackageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.top = Path(cls.enterClassContext(tempfile.TemporaryDirectory(dir=BUILD)))
        options = ["--no-build", "--quick", "--output", cls.top]
        subprocess.check_call([REPO / "build-scripts/package", *options])
        (cls.top / "my tools").mkdir()
        output("tar", "-xf", cls.top / archives.TARBALL, "-C", cls.top / "my tools")
        (cls.prefix,) = (cls.top / "my tools").iterdir()
        cls.clang = cls.prefix / "bin/clang"

    def test_checksums(self):
        self.assertEqual(
            output("sha256sum", "-c", "SHA256SUMS", cwd=self.top).count("OK"), 2
        )

    def test_examples(self):
        script = self.prefix / DOCUMENTS / "examples/run-all"
        report = output(script, self.prefix, env={"PATH": "/usr/bin:/bin"})
        self.assertEqual(report.count("PASS"), 6)

    def test_no_library_is_missing(self):
        self.assertTrue(bundling.foreign_libraries(TOOLCHAIN / "bin/opt", TOOLCHAIN))
        for file in bundling.dynamic_files(self.prefix):
            self.assertEqual(bundling.foreign_libraries(file, self.prefix), {}, file)

    def test_scripts_find_their_parts(self):
        for name in ("lit", "run-clang-tidy", "scan-build", "opt-viewer"):
            self.assertIn("usage", output(self.prefix / "bin" / name, "--help").lower())

    def test_static_clang_gives_the_same_objects(self):
        self.assertNotIn("libLLVM", output("ldd", self.clang))
        for job in (
            "matmul.c -O3 -march=x86-64-v4",
            "cmake/kernels.c -O3 -Werror -fpass-pipeline=cmake/kernels.pipeline",
            "sycl/fir_filter.cpp -fsycl -fintelfpga -Werror -fsycl-device-only",
        ):
            objects = set()
            for clang in (self.clang, TOOLCHAIN / "bin/clang"):
                flags = [*job.split(), "-c", "-o", self.top / "out.o"]
                output(clang, *flags, cwd=REPO / "examples")
                objects.add((self.top / "out.o").read_bytes())
            self.assertEqual(len(objects), 1, job)

    def test_analyzer_has_z3(self):
        (self.top / "bad.c").write_text("int f(int x) { return x ? 0 : 1 / x; }")
        flags = "--analyze -Xclang -analyzer-config -Xclang crosscheck-with-z3=true"
        report = output(self.clang, *flags.split(), "bad.c", cwd=self.top)
        self.assertIn("Division by zero", report)

    def test_plugin(self):
        folder, source = self.top / "plugin", REPO / "examples/matmul.c"
        file = self.prefix / "share/conure/toolchain.cmake"
        output(
            "cmake", "--toolchain", file, "-B", folder, REPO / "examples/pass-plugin"
        )
        output("cmake", "--build", folder)
        plugin, ir = folder / "CountLoops.so", folder / "matmul.bc"
        flags = [f"-fpass-plugin={plugin}", "-O1", "-emit-llvm", "-c", "-o", ir]
        self.assertIn("multiply: 3 loops", output(self.clang, source, *flags))
        output(self.clang, source, *flags, "-Xclang", "-disable-llvm-passes")
        flags = [
            f"-load-pass-plugin={plugin}",
            "-passes=count-loops",
            "-disable-output",
        ]
        self.assertIn("multiply: 3 loops", output(self.prefix / "bin/opt", ir, *flags))

    def test_manifest_and_licences(self):
        manifest = (self.prefix / MANIFEST).read_text()
        for patch in series.read_series(REPO):
            self.assertIn(patch.file.name, manifest)
        self.assertRegex(manifest, r"LLVM 22\.\d.*\nSHA-256 \w{64}")
        licences = {file.stem for file in (self.prefix / LICENCES).iterdir()}
        self.assertLessEqual({"llvm", "isl", "boost", "rustc-web", "libxml2"}, licences)

    def test_deb_is_removed_cleanly(self):
        root = self.top / "root"
        (root / "var/lib/dpkg").mkdir(parents=True)
        force = "--force-depends,script-chrootless,not-root,bad-path"
        dpkg = ["dpkg", f"--root={root}", f"--log={self.top}/log", force]
        output(*dpkg, "--install", self.top / archives.DEB)
        for name in archives.COMMANDS:
            self.assertTrue(output(root / f"usr/bin/{name}-conure", "--version"))
        output(root / archives.DEB_PREFIX / "bin/lit", "--version")
        self.assertTrue(any(root.rglob("__pycache__")))
        output(*dpkg, "--remove", "conure")
        self.assertEqual(list(files_under(root / "usr")), [])


unittest.main()
