# Builds the archives and wheels of a tagged version, and attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

# PowerShell would heed only the last command of a step.
defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu that will last, so that its C library is one that most users have.
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --profile minimal
      - run: rustup default 1.95
      - run: python -m pip install maturin numpy
      - run: cargo xtask dist
      - run: cargo xtask wheel --release
      - name: Try both, with no Vulkan
        run: |
          target/release/tarnfall info new
          python -m pip install --no-index --find-links target/wheels tarnfall
          python -c "import tarnfall; print(tarnfall.Scene('new').heights.shape)"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          if-no-files-found: error
          path: |
            target/dist/*.tar.gz
            target/dist/*.zip
            target/wheels/*.whl

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: built
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" built/*/*
        env:
          GH_TOKEN: ${{ github.token }}
