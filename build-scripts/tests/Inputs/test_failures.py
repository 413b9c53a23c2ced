"""What goes wrong in a build is named, and spoils nothing that worked."""

import contextlib
import errno
import io
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from conure import distribution, packages, support, upstream
from conure.support import BuildError, files_under, write_if_changed
from conure.toolchain import Toolchain

FULL = OSError(errno.ENOSPC, "No space left on device")


def contents(root):
    return {name: (root / name).read_bytes() for name in files_under(root)}


class Scratch(unittest.TestCase):
    def setUp(self):
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for module in (support, packages):
            self.enterContext(mock.patch.object(module, "CACHE", self.top / "cache"))
        self.enterContext(contextlib.redirect_stdout(io.StringIO()))

    def tree(self, name, **files):
        for path, text in files.items():
            write_if_changed(self.top / name / path, text.encode())
        return self.top / name


@unittest.skipUnless(packages.on_debian(), "only Debian downloads packages")
class DownloadTest(Scratch):
    """apt itself, on a mirror in a folder."""

    def setUp(self):
        super().setUp()
        control = "Package: toy\nVersion: 2\nArchitecture: all\nDescription: toy\n"
        self.tree("toy/DEBIAN", control=control + "Maintainer: The Conure Project\n")
        self.deb = self.tree("mirror", Packages="") / "toy.deb"
        support.run("dpkg-deb", "--build", self.tree("toy", file="whole"), self.deb)
        self.whole = self.deb.read_bytes()
        fields = f"Size: {len(self.whole)}\nSHA256: {upstream.sha256(self.deb)}\n"
        self.tree("mirror", Packages=f"{control}{fields}Filename: toy.deb\n")
        self.tree("etc", list=f"deb [trusted=yes] copy:{self.top}/mirror ./\n")
        (self.top / "apt/partial").mkdir(parents=True)
        apt = [
            *("apt-get", "-oDir::Etc::parts=-", "-oDir::Etc::sourceparts=-"),
            *(f"-oDir::{x}={self.top}/apt" for x in ("State::lists", "Cache")),
            f"-oDir::Etc::sourcelist={self.top}/etc/list",
        ]
        support.run(*apt, "update")
        self.enterContext(mock.patch.object(packages, "private_apt", lambda: apt))

    def test_bad_download_is_not_kept(self):
        for bad in (self.whole[:100], self.whole[:-1] + b"?"):
            self.deb.write_bytes(bad)
            with self.assertRaisesRegex(BuildError, "toy=2 was cut off or corrupt"):
                packages.debian("toy=2")
        self.deb.write_bytes(self.whole)
        self.assertEqual(contents(packages.debian("toy=2")), {"file": b"whole"})

    def test_another_revision(self):
        with self.assertRaisesRegex(BuildError, "with toy=1, and the mirror has 2;"):
            packages.debian("toy=1")


class SourceTest(Scratch):
    def test_not_a_tarball(self):
        with self.assertRaisesRegex(BuildError, "cannot unpack LLVM from .*cut"):
            upstream.source_from(str(self.tree("given", cut="BZh9") / "cut"))

    def test_another_version(self):
        for folder in upstream.FOLDERS:
            self.tree(f"llvm/{folder}", file="")
        text = "set(LLVM_VERSION_MAJOR 21)\nset(LLVM_VERSION_MINOR 1)\n"
        self.tree("llvm/cmake/Modules", **{"LLVMVersion.cmake": text})
        with tarfile.open(self.top / "llvm.tar", "w") as archive:
            archive.add(self.top / "llvm", "llvm")
        with self.assertRaisesRegex(BuildError, r"holds LLVM 21\.1, and Conure needs"):
            upstream.source_from(str(self.top / "llvm.tar"))


class DiskTest(Scratch):
    def test_too_little_room_is_refused_at_once(self):
        with self.assertRaisesRegex(BuildError, "GiB free, and 1000001 are needed"):
            support.require_space({self.top: (1000000, self.top / "nothing")})

    def test_full_disk_is_named(self):
        command = mock.Mock(side_effect=BuildError("the build failed"))
        with (
            mock.patch.object(shutil, "disk_usage", return_value=mock.Mock(free=0)),
            self.assertRaisesRegex(SystemExit, "failed\nThe disk of .* is full"),
        ):
            support.run_command(command)

    def test_unfinished_build_leaves_the_toolchain(self):
        toolchain, place = Toolchain(self.top / "stage", 1), self.top / "toolchain"
        toolchain.add("clang", b"old")
        toolchain.publish(place)
        toolchain.add("clang", b"new")
        toolchain.write()
        with mock.patch.object(subprocess, "run", side_effect=FULL):
            self.assertRaises(OSError, toolchain.publish, place)
        self.assertEqual(contents(place), {"clang": b"old"})
        toolchain.publish(place)
        self.assertEqual(contents(place), {"clang": b"new"})

    def test_installation_is_replaced_whole_or_not_at_all(self):
        prefix = self.tree("prefix", mine="the user's")
        distribution.copy_tree(self.tree("old", a="1", b="1", gone="1"), prefix)
        before, new = contents(prefix), self.tree("new", a="22", b="22")

        def copy_until_full(source, place, **options):
            shutil.copy(source, place)
            if source.name == "b":
                raise FULL

        with mock.patch.object(shutil, "copy2", copy_until_full):
            self.assertRaises(OSError, distribution.copy_tree, new, prefix)
        self.assertEqual(contents(prefix), before)
        (new / distribution.INSTALLED).unlink()
        distribution.copy_tree(new, prefix)
        self.assertEqual(contents(prefix), contents(new) | {"mine": b"the user's"})


unittest.main()
