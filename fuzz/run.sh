#!/usr/bin/env bash
# Usage: fuzz/run.sh TARGET [SECONDS]. Needs cargo-fuzz and a C++ compiler; see docs/fuzzing.md.
set -euo pipefail
cd "$(dirname "$0")"

target=${1:?name a file of fuzz/fuzz_targets, without .rs}
mkdir -p "corpus/$target"
# These modules have no unsafe code for a sanitizer to watch, and without one stable Rust will do.
cargo fuzz run --sanitizer none "$target" "$PWD/corpus/$target" "$PWD/seeds/$target" -- \
  -dict="$PWD/dictionaries/$target.dict" -max_total_time="${2:-600}" -max_len=2048 -timeout=25 -print_final_stats=1
