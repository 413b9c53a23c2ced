"""The work tree and the patch series, over a toy upstream."""

import contextlib
import io
import shutil
import tarfile
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from conure import patches_command as command
from conure import series, support
from conure.support import BuildError
from conure.worktree import WorkTree

TEXT = "".join(f"line {n}\n" for n in range(40))
FILE = "llvm/lib/a.cpp"


def replace(file, old, new):
    file.write_text(file.read_text().replace(f"{old}\n", f"{new}\n"))


class PatchesTest(unittest.TestCase):
    def setUp(self):
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory(" with space")))
        self.enterContext(mock.patch.object(support, "CACHE", self.top / "cache"))
        self.output = self.enterContext(contextlib.redirect_stdout(io.StringIO()))
        self.source = self.top / "source"
        for path in (FILE, "llvm/test/t.ll", "offload/o.cpp"):
            support.write_if_changed(self.source / path, TEXT.encode())
        self.tree = self.checkout("one")

    def checkout(self, name, of=None):
        tree = WorkTree(self.top / name, self.source)
        if of:
            ignore = shutil.ignore_patterns("build")
            shutil.copytree(of.repo, tree.repo, ignore=ignore, dirs_exist_ok=True)
        tree.update()
        return tree

    def patch(self, tree, subject, old, new, path=FILE):
        replace(tree.root / path, old, new)
        patch = command.new_patch(tree.repo, path, subject, "why", "never")
        command.export(tree, [path], patch)
        return patch

    def test_another_checkout_gets_what_was_exported(self):
        self.patch(self.tree, "First", "line 3", "three")
        patch = self.patch(self.tree, "Runtime", "line 1", "one", "offload/o.cpp")
        self.assertEqual(patch.file.parent, self.tree.repo / "openmp/patches")
        (self.tree.root / "llvm/lib/new.cpp").write_text("new\n")
        command.export(self.tree, self.tree.edits())
        self.assertEqual(self.tree.edits(), [])
        other = self.checkout("two", of=self.tree)
        self.assertEqual(other.changes(), [FILE, "llvm/lib/new.cpp", "offload/o.cpp"])
        for path in other.changes():
            mine, theirs = self.tree.root / path, other.root / path
            self.assertEqual(mine.read_text(), theirs.read_text())

    def test_an_edit_goes_into_the_named_patch_only(self):
        first = self.patch(self.tree, "First", "line 3", "three")
        second = self.patch(self.tree, "Second", "line 30", "thirty")
        replace(self.tree.root / FILE, "line 5", "five")
        with self.assertRaisesRegex(BuildError, "name a patch"):
            command.export(self.tree, [FILE])
        command.export(self.tree, [FILE], first)
        self.assertIn("+five", first.file.read_text())
        self.assertNotIn("five", second.file.read_text())
        replace(self.tree.root / FILE, "thirty", "30")
        with self.assertRaisesRegex(BuildError, "overlaps a patch that follows"):
            command.export(self.tree, [FILE], first)
        self.assertEqual(self.tree.edits(), [FILE])

    def test_undoing_an_edit_removes_its_patch(self):
        patch = self.patch(self.tree, "First", "line 3", "three")
        replace(self.tree.root / FILE, "three", "line 3")
        command.export(self.tree, [FILE])
        self.assertFalse(patch.file.exists())
        self.assertEqual(self.tree.changes(), [])

    def test_upstream_tests_can_be_patched(self):
        path = "llvm/test/t.ll"
        support.write_if_changed(self.tree.root / path, TEXT.encode())
        self.assertEqual(self.tree.edits(), [])
        self.patch(self.tree, "Test", "line 3", "three", path)
        self.assertEqual(self.checkout("two", of=self.tree).changes(), [path])

    def test_edits_survive_new_patches(self):
        other = self.checkout("two")
        replace(other.root / FILE, "line 20", "mine")
        self.patch(self.tree, "First", "line 3", "three")
        self.checkout("two", of=self.tree)
        self.assertRegex((other.root / FILE).read_text(), "(?s)three.*mine")
        self.patch(self.tree, "Second", "line 20", "theirs")
        with self.assertRaisesRegex(BuildError, "conflict markers"):
            self.checkout("two", of=self.tree)
        self.assertRegex((other.root / FILE).read_text(), "(?s)mine.*theirs")

    def test_edits_survive_a_removed_patch_and_a_commit(self):
        patch = self.patch(self.tree, "First", "line 3", "three")
        replace(self.tree.root / FILE, "line 20", "mine")
        series.git(self.tree.root, "commit", "-am", "work")
        patch.file.unlink()
        self.tree.update()
        expected = TEXT.replace("line 20", "mine")
        self.assertEqual((self.tree.root / FILE).read_text(), expected)

    def test_an_editor_may_replace_a_link(self):
        path = "llvm/lib/new.cpp"
        support.write_if_changed(self.tree.repo / path, b"old\n")
        self.tree.update()
        support.write_if_changed(self.tree.root / path, b"edited\n")
        self.patch(self.tree, "Unrelated", "line 3", "three")
        command.export(self.tree, self.tree.edits())
        self.assertEqual((self.tree.repo / path).read_text(), "edited\n")
        self.assertTrue((self.tree.root / path).is_symlink())

    def test_a_patch_that_does_not_apply_is_named(self):
        patch = self.patch(self.tree, "First", "line 3", "three")
        replace(patch.file, "-line 3", "-other")
        with self.assertRaisesRegex(BuildError, "0001-first.patch does not apply"):
            self.tree.update()
        self.assertIn("three", (self.tree.root / FILE).read_text())

    def test_rebase_names_conflicts_and_refreshes_the_rest(self):
        moved = self.patch(self.tree, "Moved", "line 3", "three")
        clash = self.patch(self.tree, "Clash", "line 20", "ours")
        merged = self.patch(self.tree, "Merged", "line 30", "thirty")
        newer = self.top / "newer"
        shutil.copytree(self.source, newer)
        for old, new in (("1", "one"), ("20", "theirs"), ("30", "thirty")):
            replace(newer / FILE, f"line {old}", new)
        with tarfile.open(self.top / "newer.tar.xz", "w:xz") as tarball:
            tarball.add(newer, "llvm-project")
        before = clash.file.read_text()
        with self.assertRaisesRegex(BuildError, "1 of 3 patches conflict"):
            command.rebase(self.tree, self.top / "newer.tar.xz", write=True)
        self.assertIn(f"CONFLICT {clash.file}: {FILE}", self.output.getvalue())
        self.assertEqual(clash.file.read_text(), before)
        self.assertIn("\n one\n", moved.file.read_text())
        self.assertFalse(merged.file.exists())

    def test_rebase_refuses_to_leave_edits_behind(self):
        replace(self.tree.root / FILE, "line 3", "three")
        with self.assertRaisesRegex(BuildError, "export the edits"):
            command.rebase(self.tree, self.source, write=True)


unittest.main()
