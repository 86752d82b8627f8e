# With the Dockerfile beside it, for projects/misfold/ in OSS-Fuzz. OSS-Fuzz also wants
# homepage, main_repo and primary_contact, which whoever submits the project adds.
language: c++
base_os_version: ubuntu-24-04
sanitizers:
  - address
  - undefined
fuzzing_engines:
  - libfuzzer
