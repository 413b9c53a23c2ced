#!/bin/sh
# Cargo, with the compiler beside it in place of the first one on PATH.
bin=$(dirname "$(readlink -f "$0")")
export RUSTC="${RUSTC:-$bin/rustc}" RUSTDOC="${RUSTDOC:-$bin/rustdoc}"
exec "$bin/../libexec/cargo" "$@"
