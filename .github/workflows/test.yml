name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      # The clients run only in a network namespace, which only Linux has, and which Ubuntu keeps from ordinary users.
      - name: Install the agent clients
        if: runner.os == 'Linux'
        run: |
          e2e/install
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          echo HOOKIFY_REQUIRE_HOSTS=1 >> "$GITHUB_ENV"
      - run: go vet ./...
      - run: go test -timeout 25m ./...
      - name: Smoke test the Windows binary under Wine
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends wine wine64 binutils-mingw-w64-x86-64
          e2e/wine
