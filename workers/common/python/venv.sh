# shellcheck shell=bash
# For a setup.sh that installs Python packages into an environment of their own.
set -euo pipefail
cache=$1 worker=$2 version=$3 own_python=$4 name=$6 packages=("${@:7}")
here=$(cd "$(dirname "$0")" && pwd)
[[ -z $own_python ]] || exit 0

fail() {
  echo "misfold setup: $*" >&2
  exit 1
}

# Compiling every module would take most of the time, and a worker imports few of them.
pip_options=(--quiet --disable-pip-version-check --only-binary=:all: --no-compile)

# install_with PYTHON
install_with() {
  rm -rf "$folder/venv"
  "$1" -m venv "$folder/venv" 2>/dev/null &&
    "$folder/venv/bin/python" -m pip install "${pip_options[@]}" "${packages[@]}" 2>"$folder/pip.log"
}

# A release runs only on the Pythons of its time.
install() {
  local python client
  for python in python3 python3.{14,13,12,11}; do
    if "$python" -c '' 2>/dev/null && install_with "$python"; then return; fi
  done
  if client=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "Fetching a newer Python from conda-forge"
    rm -rf "$folder/python"
    "$client" create --yes --quiet --prefix "$folder/python" --override-channels --channel conda-forge python=3.13
    if install_with "$folder/python/bin/python"; then return; fi
    echo "Looking for $name $version on conda-forge, which has releases that PyPI lacks"
    rm -rf "$folder/python" "$folder/venv"
    if "$client" create --yes --quiet --prefix "$folder/venv" --override-channels --channel conda-forge \
      "${packages[@]}"; then return; fi
  fi
  [[ ! -e $folder/pip.log ]] || tail -n 3 "$folder/pip.log" >&2
  fail "no Python here can install $name $version. Install python3-venv and a Python that it supports," \
    "or micromamba; or use an environment of your own with --set python=PATH."
}

fetch_packages() {
  [[ ! -e $folder/fetched ]] || return 0
  echo "Fetching $name $version from PyPI"
  install
  touch "$folder/fetched"
}

# The modules were installed uncompiled, and must not be compiled anew at every start.
write_worker() {
  printf '#!/usr/bin/env bash\nunset PYTHONDONTWRITEBYTECODE\nexec %q %q "$@"\n' \
    "$folder/venv/bin/python" "$here/${name//-/_}_worker.py" >"$folder/unfinished"
  chmod +x "$folder/unfinished"
  mv "$folder/unfinished" "$folder/$worker"
}

if [[ -z $version ]]; then
  python3 -m pip --version >/dev/null 2>&1 || fail "install python3-pip and python3-venv, and run this again."
  version=$(python3 -m pip index versions --disable-pip-version-check --python-version=3.13 "${packages[0]%%==*}" 2>/dev/null |
    sed -n '1s/.*(\(.*\))/\1/p') || fail "PyPI lists no release of $name."
fi
packages=("${packages[@]/\$VERSION/$version}")
folder=$cache/$name@$version
mkdir -p "$folder"
