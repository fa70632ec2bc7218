# All the tests on Linux, and on the others those that need no Vulkan.
name: test

on:
  push:
    branches: [main]
  pull_request:

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: rustup default 1.95
      - if: runner.os == 'Linux'
        run: cargo xtask test
      - if: runner.os != 'Linux'
        run: >-
          cargo test --locked --no-fail-fast
          -p tarnfall-terrain -p tarnfall-formats -p tarnfall-paging -p tarnfall-world -p tarnfall-landscape
          -p tarnfall-vector -p tarnfall-ogre -p tarnfall-cartography -p tarnfall-scene -p tarnfall-fetch
