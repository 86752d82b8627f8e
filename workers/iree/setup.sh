#!/usr/bin/env bash
# Installs IREE.
# shellcheck source=workers/common/python/venv.sh
source "$(dirname "$0")/venv.sh"

fetch_packages
# The reader of MLIR asks this tool to translate custom syntax.
ln -sfn "$folder"/venv/lib/python3*/site-packages/iree/compiler/_mlir_libs/iree-opt "$folder/opt"
write_worker
