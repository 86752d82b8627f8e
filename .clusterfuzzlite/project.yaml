language: c++
# As in the Dockerfile. By default the fuzzers run on Ubuntu 20.04, whose C library is too old.
base_os_version: ubuntu-24-04
sanitizers:
  - address
  - undefined
fuzzing_engines:
  - libfuzzer
