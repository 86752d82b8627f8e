#!/usr/bin/env bash
# Installs PyTorch, and the packages that follow it in product.json.
# shellcheck source=workers/common/python/venv.sh
source "$(dirname "$0")/venv.sh"

# conda-forge's CPU build is a third of the size of PyPI's, since it needs none of CUDA's libraries.
if [[ ! -e $folder/fetched ]] && client=$(command -v micromamba || command -v mamba || command -v conda); then
  echo "Fetching torch $version from conda-forge (1.8 GB)"
  rm -rf "$folder/venv"
  "$client" create --yes --quiet --prefix "$folder/venv" --override-channels --channel conda-forge \
    "pytorch=$version=cpu*" numpy pip &&
    "$folder/venv/bin/python" -m pip install "${pip_options[@]}" --root-user-action=ignore "${packages[@]:1}" && touch "$folder/fetched"
fi
fetch_packages
if [[ -d $folder/venv/conda-meta ]]; then
  # For exported scripts, which run without the worker.
  site=$("$folder/venv/bin/python" -S -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
  cp "$here/torch_sleef.py" "$site/misfold_sleef.py"
  echo 'import misfold_sleef; misfold_sleef.load_sleef()' >"$site/misfold_sleef.pth"
fi
write_worker
