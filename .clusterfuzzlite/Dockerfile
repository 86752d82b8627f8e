FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends ninja-build libabsl-dev libcli11-dev \
    libeigen3-dev nlohmann-json3-dev libonnx-dev libprotobuf-dev libzip-dev
COPY . $SRC/misfold
WORKDIR $SRC/misfold
COPY .clusterfuzzlite/build.sh $SRC/
