#!/usr/bin/env bash
# Fetches XLA and builds the worker against it. `misfold setup xla` runs this.
set -euo pipefail
cache=$1 worker=$2 version=$3 prefix=$4 folder=$5
sources=$(cd "$(dirname "$0")" && pwd)

fail() {
  echo "misfold setup: $*" >&2
  exit 1
}

fetch_conda_package() {
  local client
  client=$(command -v micromamba || command -v mamba || command -v conda) ||
    fail "XLA $version comes from conda-forge, and no conda client is on PATH." \
      "Install micromamba (https://mamba.readthedocs.io) or Miniforge, and run this again."
  echo "Fetching libtensorflow_cc $version from conda-forge (1.1 GB)"
  "$client" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    "libtensorflow_cc=$version=cpu*"
}

# pip_install ARGUMENT...: the wheel alone, whatever Python it was made for.
pip_install() {
  python3 -m pip --version >/dev/null 2>&1 ||
    fail "this XLA comes from the tensorflow-cpu wheel. Install python3-pip, and run this again."
  python3 -m pip install --quiet --disable-pip-version-check --root-user-action=ignore --no-deps \
    --no-compile --no-warn-script-location --only-binary=:all: --python-version=3.12 "$@"
}

newest_version() {
  pip_install --dry-run --ignore-installed --target "$cache/unused" --report - tensorflow-cpu |
    python3 -c 'import json, sys; print(json.load(sys.stdin)["install"][0]["metadata"]["version"])'
}

compiler=${CXX:-$(command -v g++ || command -v clang++)} ||
  fail "building the worker needs a C++ compiler. Install g++, and run this again."

if [[ -z $prefix ]]; then
  version=${version:-$(newest_version)}
  folder=$cache/xla@$version
  prefix=$folder/prefix
  [[ ! -e $folder/$worker ]] || exit 0
  if [[ ! -e $folder/fetched ]]; then
    rm -rf "$prefix"
    mkdir -p "$folder"
    if [[ $version == 2.1?.* ]]; then
      fetch_conda_package
    else
      echo "Fetching tensorflow-cpu $version from PyPI (300 MB)"
      pip_install --target "$prefix" "tensorflow-cpu==$version"
    fi
    touch "$folder/fetched"
  fi
fi
mkdir -p "$folder"

[[ ! -e $prefix/tensorflow/libtensorflow_cc.so.2 ]] || prefix=$prefix/tensorflow
if [[ -e $prefix/lib/libtensorflow_cc.so.2 ]]; then
  libraries=$prefix/lib
  third_party=$prefix/include/tensorflow/third_party
  includes=("$prefix/include" "$third_party" "$third_party/xla" "$third_party/xla/third_party/tsl")
  links=("$libraries"/libabsl_*.so "$libraries/libprotobuf.so" "$libraries/libstdc++.so.6")
elif [[ -e $prefix/libtensorflow_cc.so.2 ]]; then
  libraries=$prefix
  includes=("$prefix/include" "$prefix/include/external/farmhash_archive/src"
    "$prefix/include/external/highwayhash" "$prefix/include/external/com_googlesource_code_re2"
    "$prefix/include/external/llvm-project/llvm/include" "$prefix/include/external/llvm-project/mlir/include")
  links=()
else
  fail "$prefix has neither lib/libtensorflow_cc.so.2 (a conda prefix) nor libtensorflow_cc.so.2 (a wheel)."
fi

# XLA is built as C++17, and some Abseil types differ under C++20.
flags=(-std=c++17 -DNDEBUG "-DMISFOLD_XLA_VERSION=\"${version:-custom}\"" "${includes[@]/#/-isystem}")
# Some releases ship a pass's header without its code.
symbols=$(nm --dynamic --defined-only "$libraries/libtensorflow_cc.so.2" | grep -o '_ZTVN3xla[0-9A-Za-z]*')
for class in ConvOperandSwapper GatherSimplifier PermutationSortExpander \
  RecognizeReduceWindow ReduceWindowResizer ScatterSimplifier WhileLoopTripCountAnnotator; do
  [[ $symbols == *"${#class}${class}E"* ]] || flags+=("-DMISFOLD_LACKS_$class")
done
link_flags=("-Wl,--as-needed" "$libraries/libtensorflow_cc.so.2" "$libraries/libtensorflow_framework.so.2"
  "${links[@]}" "-Wl,-rpath,$libraries")
# For other programs that are built against this XLA, such as exported tests.
printf '%s\n' "${flags[@]}" >"$folder/compile_flags.txt"
printf '%s\n' "${link_flags[@]}" >"$folder/link_flags.txt"

echo "Building the worker"
"$compiler" -O2 -w "${flags[@]}" "$sources/worker.cc" "${link_flags[@]}" -o "$folder/unfinished"
mv "$folder/unfinished" "$folder/$worker"
