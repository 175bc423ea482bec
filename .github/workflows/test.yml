name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/cutoff
            ~/.cargo/registry
            target
          key: test-${{ hashFiles('dev', 'Cargo.lock') }}
      # The runner comes with rustup, Python, Chrome, its driver and Firefox. ./dev installs the rest.
      - run: ./dev test
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results
          path: test-results
