name: Packages

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu # on Linux, the default torch is a CUDA build

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: # a bundle needs a C library as new as its builder's
      image: python:3.11-bookworm
      options: --privileged # for the smoke test's own root and namespaces
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: make package
      - name: Use, upgrade and remove the .deb in a clean root
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends debootstrap iproute2 scrot xdotool xvfb
          sh packaging/smoke-deb.sh dist/*.deb build/smoke
      - name: Use the wheel in a new environment
        run: |
          .venv/bin/pip wheel --no-deps --wheel-dir dist .
          sh packaging/smoke-pip.sh "$PWD"/dist/*.whl
          cd dist && for wheel in *.whl; do sha256sum "$wheel" >"$wheel.sha256"; done
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/gapwatch[-_]*
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: linux-screenshots
          path: |
            build/smoke/*.png
            build/smoke/setup.log

  windows:
    runs-on: windows-2022
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: choco install nsis --yes --no-progress
      - run: |
          python -m venv .venv
          .venv/Scripts/python -m pip install --editable '.[package]'
          .venv/Scripts/python packaging/build.py
      - name: Install, use, upgrade and remove it
        run: sh packaging/smoke-windows.sh dist/*-setup.exe
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/gapwatch-*
          if-no-files-found: error
