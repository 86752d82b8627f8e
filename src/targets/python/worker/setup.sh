#!/usr/bin/env bash
# Installs a Python package into an environment of its own. `misfold setup` runs this.
set -euo pipefail
cache=$1 worker=$2 version=$3 own_python=$4 name=$6 script=$7 other_package=$8
here=$(cd "$(dirname "$0")" && pwd)
[[ $name != tosa ]] || exec bash "$here/setup_tosa.sh" "$@"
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

package=$name
[[ $name != iree ]] || package=iree-base-compiler
if [[ -z $version ]]; then
  python3 -m pip --version >/dev/null 2>&1 || fail "install python3-pip and python3-venv, and run this again."
  version=$(python3 -m pip index versions --disable-pip-version-check --python-version=3.13 "$package" 2>/dev/null |
    sed -n '1s/.*(\(.*\))/\1/p') || fail "PyPI lists no release of $name."
fi
packages=("$package==$version" "$other_package")
[[ $name != jax && $name != iree ]] || packages[1]+="==$version"
# Earlier releases were built against NumPy 1.
[[ $name@$version != onnxruntime@1.1[0-8].* ]] || packages[1]+="<2"
folder=$cache/$name@$version
mkdir -p "$folder"
if [[ ! -e $folder/fetched && $name == torch ]] && bash "$here/setup_torch.sh" "$folder" "$version"; then
  touch "$folder/fetched"
elif [[ ! -e $folder/fetched ]]; then
  echo "Fetching $name $version from PyPI"
  install
  touch "$folder/fetched"
fi
if [[ $name == torch && -d $folder/venv/conda-meta ]]; then
  # For exported scripts, which run without the worker.
  site=$("$folder/venv/bin/python" -S -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
  cp "$here/torch_sleef.py" "$site/misfold_sleef.py"
  echo 'import misfold_sleef; misfold_sleef.load_sleef()' >"$site/misfold_sleef.pth"
fi
# The reader of MLIR asks this tool to translate custom syntax.
[[ $name != iree ]] || ln -sfn "$folder"/venv/lib/python3*/site-packages/iree/compiler/_mlir_libs/iree-opt "$folder/opt"
# The modules were installed uncompiled, and must not be compiled anew at every start.
printf '#!/usr/bin/env bash\nunset PYTHONDONTWRITEBYTECODE\nexec %q %q "$@"\n' \
  "$folder/venv/bin/python" "$here/$script" >"$folder/unfinished"
chmod +x "$folder/unfinished"
mv "$folder/unfinished" "$folder/$worker"
