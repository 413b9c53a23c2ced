name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --privileged # package --check mounts /proc in a chroot.
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: .ci/run
      - run: build-scripts/package --check
      - name: Check that the tag names this version
        run: test -f "build/packages/conure-${GITHUB_REF_NAME#v}-x86_64-linux.tar.zst"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages

  publish:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag ./*
        env:
          GH_TOKEN: ${{ github.token }}
