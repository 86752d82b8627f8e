#!/usr/bin/env bash
# Installs JAX.
# shellcheck source=workers/common/python/venv.sh
source "$(dirname "$0")/venv.sh"

fetch_packages
# The reader of MLIR asks this tool to translate custom syntax, if no quicker one can.
printf '#!/usr/bin/env bash\nexec %q %q "$@"\n' "$folder/venv/bin/python" "$here/generic_form.py" >"$folder/slow-opt"
chmod +x "$folder/slow-opt"
write_worker
