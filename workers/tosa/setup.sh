#!/usr/bin/env bash
# Finds or fetches mlir-opt. `misfold setup tosa` runs this.
set -euo pipefail
cache=$1 worker=$2 version=$3 tool=$4 folder=$5
here=$(cd "$(dirname "$0")" && pwd)

fail() {
  echo "misfold setup: $*" >&2
  exit 1
}

# Debian and Ubuntu put the major version into a tool's name.
newest_on_path() {
  compgen -c mlir-opt- | sed -n 's/^mlir-opt-\(2[1-9]\|[3-9][0-9]\)$/\1/p' | sort -n | tail -n 1
}

fetch() {
  local client
  client=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  echo "Fetching mlir $version from conda-forge (1.4 GB)"
  rm -rf "$folder/prefix"
  mkdir -p "$folder"
  "$client" create --yes --quiet --prefix "$folder/prefix" --override-channels --channel conda-forge \
    "mlir=$version" && touch "$folder/fetched"
}

# Links opt_server.cc against the libraries of the install in $1, if that has MLIR's C API.
build_server() {
  local libraries=("$1"/lib/libMLIR.so.*)
  [[ -e $1/lib/libMLIRCAPIIR.a ]] &&
    mapfile -t -O 1 libraries < <(ldd "${libraries[0]}" | grep -o '/.*/libLLVM[^ ]*') &&
    "${CXX:-c++}" -std=c++17 -O1 "$here/opt_server.cc" -I"$1/include" -L"$1/lib" -Xlinker -rpath -Xlinker "$1/lib" \
      -lMLIRCAPIRegisterEverything -lMLIRCAPIIR "${libraries[@]}" -o "$folder/unfinished" 2>"$folder/server.log" &&
    "$folder/unfinished" </dev/null && mv "$folder/unfinished" "$folder/$worker-server"
}

server=
if [[ -n $tool ]]; then
  tool=$(command -v "$tool") || fail "$4 is not a program."
else
  version=${version:-$(newest_on_path || true)}
  version=${version:-22}
  [[ $version =~ ^[0-9]+$ && $version -ge 21 ]] ||
    fail "tosa takes a major version of LLVM from 21 on, such as tosa@22. Earlier ones predate TOSA 1.0."
  folder=$cache/tosa@$version
  if ! tool=$(command -v "mlir-opt-$version"); then
    if [[ ! -e $folder/fetched ]] && ! fetch; then
      rm -rf "$folder"
      fail "found no mlir-opt of LLVM $version. Install Debian's mlir-$version-tools, or micromamba for" \
        "conda-forge's mlir; or name your own build with --set opt=PATH."
    fi
    tool=$folder/prefix/bin/mlir-opt
  fi
  mkdir -p "$folder"
  if build_server "$(dirname "$(dirname "$(readlink -f "$tool")")")"; then
    server=$folder/$worker-server
  else
    echo "Campaigns would be several times faster with a C++ compiler and MLIR's C API (libmlir-$version-dev)."
  fi
fi
mkdir -p "$folder"
# The reader of MLIR asks this tool to translate custom syntax.
ln -sfn "$tool" "$folder/opt"
printf '#!/usr/bin/env bash\nexec python3 %q %q %q\n' "$here/tosa_worker.py" "$tool" "$server" >"$folder/unfinished"
chmod +x "$folder/unfinished"
mv "$folder/unfinished" "$folder/$worker"
