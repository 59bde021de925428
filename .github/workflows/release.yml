name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  versions:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: python3 packaging/versions.py "$GITHUB_REF_NAME"

  tests:
    needs: versions
    uses: ./.github/workflows/ci.yml

  build:
    needs: tests
    strategy:
      matrix:
        # Each builds for itself, and so can run what it has built.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup default 1.95
      - run: python packaging/build.py
      - run: '"$(echo target/programs/*)/memkit" demo'
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: target/programs
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          path: target/programs
          merge-multiple: true
      - run: python3 packaging/pack.py --all
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md target/dist/*
        env:
          GH_TOKEN: ${{ github.token }}
