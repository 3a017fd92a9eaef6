# A tag such as v0.2.0 builds the program for three systems, and drafts a release with the files.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: packaging/linux dist
      - run: sudo .ci/bare dist/*.deb
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/*

  others:
    strategy:
      matrix:
        include:
          - { runner: macos-latest, name: macos-arm64, ending: "" }
          - { runner: windows-latest, name: windows-x86_64, ending: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      # Windows then needs no C runtime installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo build --locked --release
      - run: target/release/fsmtutor course check --variants 1
      - run: |
          version=$(target/release/fsmtutor --version | cut -d' ' -f2)
          mkdir dist
          cp "target/release/fsmtutor${{ matrix.ending }}" "dist/fsmtutor-$version-${{ matrix.name }}${{ matrix.ending }}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/*

  draft:
    if: github.ref_type == 'tag'
    needs: [linux, others]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: cd dist && sha256sum -- * >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
