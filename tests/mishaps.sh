#!/usr/bin/env bash
# usage: mishaps.sh NNLOOP
# Whatever stops a run, each file under its final name is whole: the earlier one, or the new one.
set -euo pipefail
nnloop=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch" || true' EXIT
cd "$scratch"

"$nnloop" new s.yaml >/dev/null
run=("$nnloop" run s.yaml --set require=null)
"${run[@]}" -o old >/dev/null
"${run[@]}" --seed 2 -o new >/dev/null

afresh() {
    [[ ! -e out ]] || mv out "$(mktemp -d -p .)" # a stray gnuplot may still be writing there
    cp -r old out
}

# fails COMMAND...: with status 2, and leaves everything as it was.
fails() {
    local status=0
    afresh
    "$@" >/dev/null 2>errors || status=$?
    ((status == 2)) && test -s errors && diff -r old out
}

with_room_for() {
    (ulimit -f "$1" && exec "${@:2}")
}

for kilobytes in 1 40 400; do
    fails with_room_for "$kilobytes" "${run[@]}" --seed 2 -o out
done
fails with_room_for 8 "$nnloop" plot out --format pdf

# This gnuplot cuts each figure short, and says that all is well.
mkdir bin
printf '#!/bin/sh\necho "<svg" >tracking.svg\n' >bin/gnuplot
chmod +x bin/gnuplot
PATH=$scratch/bin:$PATH fails "$nnloop" plot out
PATH=$scratch/bin:$PATH "${run[@]}" --seed 2 -o out >/dev/null 2>errors
grep -q 'figures are missing' errors
test ! -e out/tracking.svg
cmp {out,new}/results.json

afresh
"${run[@]}" --seed 2 -o out | true || true
diff -r new out

for signal in INT KILL; do
    for seconds in 0.01 0.02 0.04 0.06 0.09 0.13; do
        afresh
        timeout --foreground -s "$signal" "$seconds" "${run[@]}" --seed 2 -o out >/dev/null || true
        for file in old/*; do
            cmp -s "$file" "out/${file#old/}" || cmp "new/${file#old/}" "out/${file#old/}"
        done
        "${run[@]}" --seed 2 -o out >/dev/null
        diff -r --exclude '.nnloop-staging*' new out
    done
done
