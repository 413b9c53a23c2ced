"""An installed toolchain is whole, and stands on its own."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from conure.support import BUILD, TOOLCHAIN

TOOLS = [
    "clang",
    "clang++",
    "ld.lld",
    "opt",
    "llc",
    "llvm-config",
    "llvm-dis",
    "llvm-ar",
    "llvm-nm",
    "llvm-objcopy",
    "llvm-objdump",
    "llvm-ranlib",
    "llvm-readelf",
    "llvm-strip",
    "FileCheck",
    "ninja",
    "rustc",
    "cargo",
]
PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(Probe C CXX)
find_package(LLVM REQUIRED CONFIG)
find_package(Clang REQUIRED CONFIG)
message(STATUS "Found in ${LLVM_LIBRARY_DIR}")
add_executable(host host.c)
set_target_properties(host PROPERTIES LINKER_LANGUAGE CXX)
target_include_directories(host PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(host LLVMPasses)
"""
HOST = """
#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>
int main(void) {
  LLVMModuleRef m = LLVMModuleCreateWithNameInContext("m", LLVMContextCreate());
  return !!LLVMRunPasses(m, "polly-nest", 0, LLVMCreatePassBuilderOptions());
}
"""


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


class ToolchainTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.top = Path(cls.enterClassContext(tempfile.TemporaryDirectory(dir=BUILD)))
        cls.prefix = cls.top / "moved elsewhere"
        output("cp", "-al", TOOLCHAIN, cls.prefix)

    def build_and_run(self, *flags):
        source = self.top / "main.c"
        source.write_text(
            "#include <omp.h>\n#include <stdio.h>\n"
            'int main(void) { printf("%d", omp_get_thread_num()); }'
        )
        output(self.prefix / "bin/clang", source, *flags, "-o", self.top / "main")
        return output(self.top / "main")

    def test_tools_run(self):
        for tool in TOOLS:
            self.assertTrue(output(self.prefix / "bin" / tool, "--version"), tool)

    def test_no_link_leaves_it(self):
        for file in filter(Path.is_symlink, self.prefix.rglob("*")):
            self.assertTrue(file.resolve(strict=True).is_relative_to(self.prefix), file)

    def test_programs_load_our_libraries(self):
        ours = re.compile(
            r"lib(?:LLVM|clang|MLIR|rustc)\S* => (.*?)(?: \(0x.*)?$", re.M
        )
        programs = [x for x in (self.prefix / "bin").iterdir() if not x.is_symlink()]
        listing = subprocess.run(["ldd", *programs], capture_output=True, text=True)
        paths = {Path(path).resolve() for path in ours.findall(listing.stdout)}
        self.assertEqual({path.parent for path in paths}, {self.prefix / "lib"})

    def test_runtimes(self):
        for flags in (["-fsanitize=address,undefined"], ["-flto", "-fuse-ld=lld"]):
            self.assertEqual(self.build_and_run("-fpolly=parallel", *flags), "0")

    def test_lto_with_the_system_linker(self):
        self.assertEqual(self.build_and_run("-fpolly=parallel", "-flto=thin"), "0")

    def test_cargo_uses_the_compiler_beside_it(self):
        crate = self.top / "probe"
        crate.mkdir()
        (crate / "Cargo.toml").write_text(
            '[package]\nname = "probe"\nedition = "2021"\n[lib]\npath = "lib.rs"\n'
        )
        (crate / "lib.rs").touch()
        command = [self.prefix / "bin/cargo", "rustc", "-q", "--", "--print=sysroot"]
        environment = os.environ | {"PATH": os.defpath}
        found = output(*command, cwd=crate, env=environment).strip()
        self.assertEqual(found, str(self.prefix))

    def test_cmake_packages(self):
        (self.top / "CMakeLists.txt").write_text(PROJECT)
        (self.top / "host.c").write_text(HOST)
        command = ["cmake", "-GNinja", f"-DCMAKE_PREFIX_PATH={self.prefix}", "-Bout"]
        self.assertIn(f"Found in {self.prefix}/lib", output(*command, cwd=self.top))
        output("ninja", cwd=self.top / "out")
        output(self.top / "out/host")

    def test_static_link_through_llvm_config(self):
        (self.top / "host.c").write_text(HOST)
        asked = ["--link-static", "--cflags", "--ldflags", "--libs", "--system-libs"]
        flags = output("llvm-config", *asked, "passes").split()
        command = ["clang", "host.c", *flags, "-lstdc++", "-fuse-ld=lld", "-o", "host"]
        output(*command, cwd=self.top)
        output(self.top / "host")


unittest.main()
