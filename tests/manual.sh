#!/usr/bin/env bash
# usage: manual.sh NNLOOP ROOT
# Runs the manual's ```sh blocks, and checks its links and the reference page. A block whose first
# line is a comment with a file's name is saved as that file. What builds, installs, measures or
# needs a cluster is in ```shell blocks, which are not run.
set -euo pipefail
root=$2
PATH=$(dirname "$1"):$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

nnloop describe --markdown | diff "$root/docs/reference.md" -

cp "$root"/docs/examples/{heater.csv,plugin.*} .
export C_INCLUDE_PATH=$root/include CFLAGS=-O0
for name in log other_day new data unseen train test; do
    awk -v seed="$name" 'BEGIN {
        print "u,y"
        for (k = 0; k < 80; k++) { u = sin(length(seed) + k * k); print u "," y + 0; y = y / 2 + u }
    }' >"$name.csv"
done

for page in "$root"/docs/tutorials/{compare,identify,export}.md "$root"/docs/*.md "$root/README.md"; do
    awk '
        /^```/ { kind = kind ? "" : substr($0, 4) "."; file = ""; first = 1; next }
        kind && first && /^(#|\/\*) [a-z_]+\.(yaml|c)( \*\/)?$/ { file = $2; printf "" >file }
        file { print >file }
        kind == "sh." { print }
        { first = 0 }' "$page" >commands
    bash -euxo pipefail commands >/dev/null
    { grep -oE '\]\([^)#:]+[#)]' "$page" || true; } | sed 's/^..//; s/.$//' | while read -r link; do
        test -e "$(dirname "$page")/$link" || { echo "$page: no $link" >&2 && exit 1; }
    done
done
