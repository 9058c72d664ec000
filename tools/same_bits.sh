#!/usr/bin/env bash
# Builds goldraster in other ways, and holds each build to the bits of a plain release build.
#
#     tools/same_bits.sh [git] [package] [glam] [arm]
#
# git      a debug build of the last commit, from `cargo install --git`
# package  a release build of `cargo package`, for this very CPU and with the newest dependencies
# glam     builds with features of glam that a user's crate may switch on: one with `scalar-math` and `libm`,
#          and one with `glam-assert` for this very CPU, where glam fuses multiplies with adds
# arm      builds for aarch64, with NEON and without, run by qemu-user
#
# It needs `vulkaninfo`. `arm` needs Rust's standard library for aarch64-unknown-linux-gnu, and
# Debian's qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross. REFERENCE may name a release
# build to use.
set -euo pipefail
[ -z "${REFERENCE:-}" ] || REFERENCE=$(realpath "$REFERENCE")
cd "$(dirname "$0")/.."
checkout=$PWD
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Eight bits would hide most differences in the last place.
floats=(test "$checkout/scenes" --golden "$work/floats" --set output.format=rgba32f)

# Bakes by both methods into the folder $1. The rest is the command that starts a build.
bake() {
    local scenes=$checkout/scenes/bake
    "${@:2}" bake "$scenes/interior.toml" -o "$1/batched" --atlas 160x160 --passes 8
    "${@:2}" bake "$scenes/cornell.toml" -o "$1/literal" --atlas 48x48 --passes 2 --method literal
}

# Replays the stored captures into the folder $1, with a float surface too. The rest is the command that starts a build.
replay() {
    local lanterns=$checkout/tests/data/captures/format-1.grc
    mkdir -p "$1"
    "${@:2}" render "$lanterns" -o "$1/lanterns.png"
    "${@:2}" render "$lanterns" --surface light -o "$1/light.exr"
    "${@:2}" render "$checkout/crates/driver/tests/data/everything-1.grc" -o "$1/everything.exr"
}

record_reference() {
    if [ -z "${REFERENCE:-}" ]; then
        cargo build --release --locked
        REFERENCE=$CARGO_TARGET_DIR/release/goldraster
    fi
    # `--update` fills in each of these empty files.
    find golden -name '*.png' -printf '%P\n' | while read -r golden; do
        install -D /dev/null "$work/floats/${golden%.png}.exr"
    done
    "$REFERENCE" "${floats[@]}" --update >/dev/null 2>&1
    bake "$work/reference" "$REFERENCE" >/dev/null
    replay "$work/replays" "$REFERENCE" >/dev/null
}

# Tries the build that $1 describes, outside the checkout. The rest is the command that starts it.
hold() (
    echo "== $1"
    folder=$(mktemp -d -p "$work")
    cd "$folder"
    "${@:2}" init >/dev/null
    "${@:2}" render scenes/starter.toml
    "$REFERENCE" compare golden/starter.png starter.png
    "${@:2}" test "$checkout/scenes" --golden "$checkout/golden" 2>/dev/null
    "${@:2}" "${floats[@]}" 2>/dev/null
    replay replays "${@:2}"
    "$REFERENCE" compare "$checkout/tests/data/captures/format-1.png" replays/lanterns.png
    diff --recursive --brief "$work/replays" replays
    # As deep as the reference's folder, since a baked scene has relative paths.
    bake "$folder.bakes" "${@:2}"
    diff --recursive --brief "$work/reference" "$folder.bakes"
    echo "== the same bits: $1"
)

# The same for a program of this machine, which can also lend its driver.
lend_and_hold() {
    hold "$@"
    (cd "$work" && "$2" run -- vulkaninfo --summary) | grep 'deviceName *= goldraster'
}

hold_git() {
    cargo install goldraster --debug --locked --git "file://$checkout" --rev "$(git rev-parse HEAD)" --root "$work/git"
    lend_and_hold "debug, from git" "$work/git/bin/goldraster"
}

hold_package() {
    cargo package --workspace --locked --no-verify --allow-dirty
    local version crate
    version=$(cargo pkgid -p goldraster | sed 's/.*[#@]//')
    for crate in "$CARGO_TARGET_DIR"/package/goldraster*-"$version".crate; do
        (($(stat -c %s "$crate") < 10000000)) || { echo "$crate is too large for crates.io" && exit 1; }
        tar -xzf "$crate" -C "$work"
    done
    local name=goldraster-$version
    ls "$work"/goldraster*-"$version"/LICENSE-{APACHE,MIT}
    # The unpacked crates stand in for published ones.
    echo "[patch.crates-io]" >>"$work/$name/Cargo.toml"
    for crate in crates/*; do
        crate=goldraster-${crate#crates/}
        echo "$crate = { path = '../$crate-$version' }" >>"$work/$name/Cargo.toml"
    done
    cargo update --manifest-path "$work/$name/Cargo.toml"
    RUSTFLAGS="-C target-cpu=native" cargo install --locked --path "$work/$name" --root "$work/package"
    lend_and_hold "target-cpu=native and updated, from the package" "$work/package/bin/goldraster"
}

hold_glam() {
    local install=(cargo install --locked --force --path "$checkout" --root "$work/glam")
    "${install[@]}" --features glam/scalar-math,glam/libm
    lend_and_hold "glam's scalar-math and libm" "$work/glam/bin/goldraster"
    RUSTFLAGS="-C target-cpu=native" "${install[@]}" --features glam/glam-assert
    lend_and_hold "glam's assertions and fused operations" "$work/glam/bin/goldraster"
}

hold_arm() {
    local target=aarch64-unknown-linux-gnu
    local build=(cargo build --release --locked --target "$target" --config "target.$target.linker='aarch64-linux-gnu-gcc'")
    local run=(qemu-aarch64 -L /usr/aarch64-linux-gnu "$CARGO_TARGET_DIR/$target/release/goldraster")
    "${build[@]}"
    hold "aarch64 with NEON" "${run[@]}" --simd neon
    # Above level 1, the compiler turns even the scalar code into NEON.
    "${build[@]}" --config profile.release.opt-level=1
    hold "aarch64 without NEON" "${run[@]}" --simd baseline
}

(($#)) || set -- git package glam arm
for build; do
    declare -F "hold_$build" >/dev/null || { echo "usage: $0 [git] [package] [glam] [arm]" >&2 && exit 2; }
done
record_reference
for build; do
    "hold_$build"
done
