name: Pull request
on: pull_request
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates curl bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory "$PWD" && .ci/run
  fuzz:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          time: 2m
