#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
cd "$(dirname "$0")"

# Not under /root or /autograder: students' code may run as a user who cannot read those.
home="${CLUSTERLAB_HOME:-/opt/clusterlab}"
umask 022

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3-pip

# The image's own Python is too old, so uv fetches a newer one.
python3 -m pip install --target "$home/uv" uv
export UV_PYTHON_INSTALL_DIR="$home/python"
"$home/uv/bin/uv" venv --python "$(cat python.txt)" "$home/venv"
"$home/uv/bin/uv" pip install --python "$home/venv/bin/python" --no-cache --compile-bytecode \
    --requirements requirements.txt

# The build fails here unless code can be confined and the master gets full marks.
OPENBLAS_NUM_THREADS=1 "$home/venv/bin/python" -m autograder.exports.gradescope.run
