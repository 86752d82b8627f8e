#!/usr/bin/env bash
# Builds fuzz/ for ClusterFuzzLite and OSS-Fuzz. Run it in the project's folder, with $CXX,
# $CXXFLAGS, $LIB_FUZZING_ENGINE and $OUT set.
set -euo pipefail
build=${WORK:-$PWD}/build-fuzzers

# The distribution's Abseil and protobuf are built against libstdc++. $ORIGIN is for the loader.
# shellcheck disable=SC2016
cmake -S . -B "$build" -G Ninja -DMISFOLD_TESTS=OFF "-DMISFOLD_FUZZING_ENGINE=$LIB_FUZZING_ENGINE" \
  "-DCMAKE_CXX_COMPILER=$CXX" "-DCMAKE_CXX_FLAGS=${CXXFLAGS//-stdlib=libc++/}" \
  '-DCMAKE_EXE_LINKER_FLAGS=-Wl,--disable-new-dtags' -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON '-DCMAKE_INSTALL_RPATH=$ORIGIN/lib'

mkdir -p "$OUT/lib"
for source in fuzz/*_fuzzer.cc; do
  name=$(basename "$source" .cc)
  cmake --build "$build" --target "$name" --parallel "$(nproc)"
  cp "$build/fuzz/$name" "$OUT/"
  # The image that runs the fuzzers has none of these libraries.
  ldd "$build/fuzz/$name" | awk '/lib(absl|onnx|protobuf|zip|bz2|lzma|zstd|crypto|z\.)/ { print $3 }' | xargs cp -t "$OUT/lib"
  seeds=fuzz/seeds/${name%_fuzzer}
  [[ -d $seeds ]] || seeds=corpus
  python3 -m zipfile -c "$OUT/${name}_seed_corpus.zip" "$seeds"/*
done
