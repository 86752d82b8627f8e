#!/usr/bin/env bash
# Installs ONNX Runtime.
# shellcheck source=workers/common/python/venv.sh
source "$(dirname "$0")/venv.sh"

# Earlier releases were built against NumPy 1.
[[ $version != 1.1[0-8].* ]] || packages+=("numpy<2")
fetch_packages
write_worker
