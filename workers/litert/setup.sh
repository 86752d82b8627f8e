#!/usr/bin/env bash
# Installs LiteRT.
# shellcheck source=workers/common/python/venv.sh
source "$(dirname "$0")/venv.sh"

fetch_packages
# The reader of MLIR asks this tool to translate custom syntax.
printf '#!/usr/bin/env bash\nexec %q %q "$@"\n' "$folder/venv/bin/python" "$here/generic_form.py" >"$folder/opt"
chmod +x "$folder/opt"
write_worker
