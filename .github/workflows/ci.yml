# Tests every push on Linux, Windows and macOS. A tag such as v0.1.0 also publishes the archives and wheels.
name: ci

on: [push, pull_request]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  lints-and-drivers:
    runs-on: ubuntu-latest
    # The browser's golden is that of Debian's Chromium.
    container: rust:bookworm
    steps:
      - uses: actions/checkout@v6
      - run: .ci/run

  oldest-rust:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: |
          oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$oldest" --profile minimal
          cargo "+$oldest" check --locked

  system:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Zig links against an old glibc, so that the program runs on old systems too.
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, flags: --zig --compatibility manylinux_2_28 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: --zig --compatibility manylinux_2_28 }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-26-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/goldraster${{ matrix.suffix }}
      # So that nobody has to install the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: cargo test --locked
      - run: pip install 'maturin[zig]'
      - run: python tools/notices.py "$TARGET"
      - run: maturin build --release --target "$TARGET" --out dist ${{ matrix.flags }}
      - name: The program that is published passes the goldens
        run: |
          "$PROGRAM" test
      - run: python tools/archive.py "$PROGRAM" "$TARGET" dist
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: report-${{ matrix.target }}
          path: goldraster-report
          if-no-files-found: ignore

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [lints-and-drivers, oldest-rust, system]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      # The pattern fits only if the tag is the version in Cargo.toml.
      - run: |
          sha256sum goldraster-"${GITHUB_REF_NAME#v}"-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes goldraster-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
