name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  # Testing and building are separate jobs, so that a failure of one does not hide the other's result.
  check:
    name: ${{ matrix.task }} on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
        task: [test, build]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Linux's packages
        if: runner.os == 'Linux'
        run: .ci/packages
      - name: Install the app
        run: python -m pip install --constraint .ci/versions.txt -e ".[test,tools]"

      - name: Run the tests
        if: matrix.task == 'test'
        run: python -m pytest -ra
      - name: Run the tours
        if: matrix.task == 'test' && !cancelled()
        run: python -m pytest -ra -m tour

      # An artifact keeps neither permissions nor links, so each folder is packed first.
      - name: Build the Linux folder, and try it in a real window
        if: matrix.task == 'build' && runner.os == 'Linux'
        run: |
          python tools/standalone.py
          BANDIT_APP=dist/BanditArcade/BanditArcade \
            python -m pytest -n 0 -m "tour or not tour" tests/gui/shell/test_real_window.py
          tar -czf dist/BanditArcade-linux.tar.gz -C dist BanditArcade
      - name: Build the Mac bundle
        if: matrix.task == 'build' && runner.os == 'macOS'
        run: |
          python tools/standalone.py
          dist/BanditArcade.app/Contents/MacOS/BanditArcade --version
          ditto -c -k --keepParent dist/BanditArcade.app dist/BanditArcade-mac.zip
      - name: Build the Windows installer
        if: matrix.task == 'build' && runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          python tools/installer.py
      - name: Install and remove it
        if: matrix.task == 'build' && runner.os == 'Windows'
        shell: pwsh
        run: |
          $folder = "$env:LOCALAPPDATA\Programs\Bandit Arcade"
          Start-Process (Get-Item dist\*-setup.exe).FullName /S -Wait
          if (-not (Test-Path "$folder\BanditArcade.exe")) { throw "It was not installed." }
          Start-Process "$folder\Uninstall Bandit Arcade.exe" /S -Wait
          if (Test-Path "$folder\BanditArcade.exe") { throw "It was not removed." }
      - uses: actions/upload-artifact@v6
        if: matrix.task == 'build'
        with:
          name: BanditArcade-${{ runner.os }}
          path: dist/BanditArcade-*
          if-no-files-found: error
