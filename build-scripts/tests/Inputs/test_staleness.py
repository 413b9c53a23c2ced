"""Editing a header or .td file recompiles everything that depends on it.

The edits are made in a copy of the real work tree. The compiler's own list of
dependencies is the judge.
"""

import json
import random
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

from conure import plan
from conure.relink import Relinker
from conure.series import PROJECTS
from conure.staleness import Analysis
from conure.support import BUILD, REPO, BuildError, write_if_changed

PLAN = plan.load(Path(json.loads((BUILD / "products.json").read_text())["plan"]))


class StalenessTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        top = Path(cls.enterClassContext(tempfile.TemporaryDirectory(dir=BUILD)))
        for project in PROJECTS:
            (top / project).symlink_to(REPO / project)
        cls.build = top / "build"
        (cls.build / "src").mkdir(parents=True)
        folders = (BUILD / "src").glob("[a-z]*")
        subprocess.run(["cp", "-al", *folders, cls.build / "src"], check=True)

    def edit(self, path, addition):
        file = self.build / "src" / path
        self.addCleanup(write_if_changed, file, file.read_bytes())
        write_if_changed(file, file.read_bytes() + addition.encode())
        return Analysis(self.build, PLAN, [path], 1)

    def compiled(self, analysis):
        """Return the sources that the Ninja file compiles."""
        relinker = Relinker(PLAN, analysis.stale_objects(), {})
        relinker.products({"libLLVM.so.22.1", "libclang-cpp.so.22.1"})
        return {PLAN.compiles[path].source for path in relinker.compiled}

    def check_against_compiler(self, analysis, folder, count, dependency):
        steps = [x for x in PLAN.compiles.values() if x.source.startswith(folder)]
        sample = random.Random(1).sample(steps, count)
        analysis.provide(step.source for step in sample)
        users = set()
        for step in sample:
            command = ["clang++", *shlex.split(step.flags), "-M", step.source]
            if dependency in subprocess.check_output(
                command, cwd=self.build, text=True
            ):
                users.add(step.source)
        self.assertTrue(0 < len(users) < count, "the sample proves nothing")
        self.assertEqual(self.compiled(analysis) & {x.source for x in sample}, users)

    def test_header(self):
        header = "llvm/include/llvm/Analysis/ScalarEvolution.h"
        analysis = self.edit(header, "// edited\n")
        self.check_against_compiler(analysis, "src/llvm/lib/Transforms/", 15, header)
        self.assertIn("src/polly/lib/Analysis/ScopInfo.cpp", self.compiled(analysis))

    def test_table(self):
        table = "llvm/include/llvm/IR/Attributes.td"
        analysis = self.edit(table, "// This changes no generated file.\n")
        self.assertNotIn("src/llvm/lib/IR/Function.cpp", self.compiled(analysis))

        analysis = self.edit(table, 'def Edited : StrBoolAttr<"edited">;\n')
        generated = "llvm/IR/Attributes.inc"
        self.check_against_compiler(analysis, "src/llvm/lib/Object/", 15, generated)
        self.assertIn("src/llvm/lib/IR/Function.cpp", self.compiled(analysis))
        self.assertIn("edited", (self.build / "gen/include" / generated).read_text())

    def test_table_that_another_includes(self):
        compiled = self.compiled(
            self.edit("llvm/lib/Target/BPF/BPFInstrFormats.td", "\n")
        )
        self.assertIn("src/llvm/lib/Target/BPF/BPFISelDAGToDAG.cpp", compiled)
        self.assertFalse([source for source in compiled if "/X86/" in source])

    def test_new_flag(self):
        table = "clang/include/clang/Options/Options.td"
        compiled = self.compiled(self.edit(table, 'def edited : Flag<["-"], "e1">;\n'))
        self.assertIn("src/clang/lib/Interpreter/Interpreter.cpp", compiled)
        self.assertIn("src/clang/lib/Options/DriverOptions.cpp", compiled)
        # It includes the table, but names no flag.
        self.assertNotIn("src/clang/lib/Interpreter/Value.cpp", compiled)

    def test_generators_cannot_be_changed(self):
        with self.assertRaisesRegex(BuildError, "runs Debian's generators"):
            self.edit("llvm/utils/TableGen/AsmWriterEmitter.cpp", "\n")


unittest.main()
