FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends ninja-build libabsl-dev libcli11-dev \
    libeigen3-dev nlohmann-json3-dev libonnx-dev libprotobuf-dev libzip-dev
# Give this the repository's address as its default.
ARG REPOSITORY
RUN git clone --depth 1 "$REPOSITORY" misfold && cp misfold/.clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/misfold
