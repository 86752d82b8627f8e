#!/usr/bin/env bash
# Installs the packages of product.json, for a product that has no setup.sh of its own.
# shellcheck source=workers/common/python/venv.sh
source "$(dirname "$0")/venv.sh"

fetch_packages
write_worker
