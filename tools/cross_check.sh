#!/usr/bin/env bash
# Checks on Linux that the library, the program and the tests compile for Windows and macOS.
#
#     tools/cross_check.sh [TARGET...]
#
# It needs Rust's standard library for each target: `rustup target add TARGET`.
set -euo pipefail
cd "$(dirname "$0")/.."

(($#)) || set -- x86_64-pc-windows-msvc aarch64-apple-darwin x86_64-apple-darwin

# Nothing is linked, so empty libraries stand in for the dependencies' C and Objective-C.
archiver=$(realpath -m "${CARGO_TARGET_DIR:-target}/empty-archiver")
install -D /dev/stdin "$archiver" <<'SCRIPT'
#!/bin/sh
for word; do case $word in *.a) touch "${word#-out:}" ;; esac; done
SCRIPT

for target; do
    # The release profile spends no time on optimising build scripts and macros.
    env "CC_$target=true" "AR_$target=$archiver" cargo check --release --locked --lib --bins --test all --target "$target"
done
