#!/usr/bin/env bash
# Installs conda-forge's CPU build of PyTorch, if there is one. setup.sh runs this, and turns to
# PyPI if it fails. That build is a third of the size, since it needs none of CUDA's libraries.
set -euo pipefail
folder=$1 version=$2

client=$(command -v micromamba || command -v mamba || command -v conda)
echo "Fetching torch $version from conda-forge (1.8 GB)"
rm -rf "$folder/venv"
"$client" create --yes --quiet --prefix "$folder/venv" --override-channels --channel conda-forge \
  "pytorch=$version=cpu*" numpy
