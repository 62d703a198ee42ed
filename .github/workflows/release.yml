name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  borrow:
    name: Font and licence texts
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: sudo apt-get update && sudo apt-get install --yes fonts-wqy-microhei
      - run: python3 packaging/borrowed.py
      - uses: actions/upload-artifact@v6
        with:
          name: borrowed
          path: build/borrowed

  deb:
    runs-on: ubuntu-24.04
    # A .deb runs on systems at least as new as the one that built it, which here is Debian 12.
    container: python:3.11-bookworm
    timeout-minutes: 60
    env:
      LANG: C.UTF-8
    steps:
      - uses: actions/checkout@v5
      - name: Install the tools
        env:
          DEBIAN_FRONTEND: noninteractive
        run: |
          apt-get update
          xargs apt-get install --yes < packaging/debian-packages.txt
          python -m pip install uv
      - run: packaging/run build.py
      - run: packaging/run smoke.py
      - uses: actions/upload-artifact@v6
        with:
          name: installer-Linux
          path: dist
          if-no-files-found: error

  build:
    needs: borrow
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: borrowed
          path: build/borrowed
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Build and smoke-test
        run: |
          python -m pip install --only-binary :all: --requirement packaging/requirements.txt
          python packaging/build.py
          python packaging/smoke.py
      - uses: actions/upload-artifact@v6
        with:
          name: installer-${{ runner.os }}
          path: dist
          if-no-files-found: error

  draft:
    name: Draft the release
    if: github.ref_type == 'tag'
    needs: [deb, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: installer-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --verify-tag
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
