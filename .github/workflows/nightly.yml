# A report: long campaigns on the newest releases meet defects that no baseline has. A job fails
# only if its campaign could not run.
name: Nightly
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  fuzz:
    strategy:
      fail-fast: false
      matrix:
        target: [xla, jax, onnxruntime]
        shard: [0, 1]
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y ca-certificates curl bzip2 binutils python3-pip python3-venv
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: ./
        with:
          target: ${{ matrix.target }}
          shard: ${{ matrix.shard }}/2
          time: 30m
          baseline: reproducers
          fail-on-findings: false
  merge:
    needs: fuzz
    if: always()
    strategy:
      fail-fast: false
      matrix:
        target: [xla, jax, onnxruntime]
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: misfold-${{ matrix.target }}-*
          path: shards
      - run: scripts/build
      - run: build/misfold merge shards/* --out merged || [ $? = 1 ]
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: merged-${{ matrix.target }}
          path: merged
