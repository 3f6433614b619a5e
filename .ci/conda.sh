# shellcheck shell=bash

# use_conda NAME PACKAGE=VERSION…: puts those programs of conda-forge on the path, installing them once.
use_conda() {
  local tools
  tools=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}/ci-tools/$1")
  shift
  if [ "$(cat "$tools/installed" 2>/dev/null)" != "$*" ]; then
    command -v micromamba >/dev/null || { echo "micromamba is needed to install $*" >&2; exit 1; }
    rm -rf "$tools"
    micromamba create --yes --quiet --prefix "$tools" --override-channels -c conda-forge "$@"
    echo "$*" >"$tools/installed"
  fi
  PATH=$tools/bin:$PATH
}
