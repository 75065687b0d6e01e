name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # Every check, with TeX and both browsers. A skipped test fails.
  debian:
    runs-on: ubuntu-latest
    container: debian:bookworm
    timeout-minutes: 45
    steps:
      # Without git, the checkout would be no repository for `make test-installs` to clone.
      - run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends ca-certificates git
          git config --system safe.directory '*'
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: .ci/run

  # What `make test` runs, with no make, in the runner's own Chrome and Firefox.
  # The runners have no pdflatex, so the tests that compile LaTeX skip, and say so.
  systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.14" }
          - { os: macos-latest, python: "3.13" }
          - { os: windows-latest, python: "3.12" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: python -m pip install --constraint requirements.txt --editable ".[test]"
      - name: Check that the browser tests will not skip
        run: python -c "from tests.browser.chromium import find_chromium; assert find_chromium()"
      - run: python -m pytest --numprocesses auto
