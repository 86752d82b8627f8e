# shellcheck shell=bash

# install_packages PACKAGE...: those that are missing, through apt.
install_packages() {
  local package missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Make sure that you have the likes of: $*" >&2
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# NAME@VERSION of each product, as the tests and the linters need it.
tested_targets() {
  grep '"tested_version"' workers/*/product.json | sed -E 's|workers/([^/]*)/.*"(.*)",?$|\1@\2|'
}
