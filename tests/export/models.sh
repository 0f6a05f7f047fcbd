#!/usr/bin/env bash
# usage: models.sh NNLOOP
# Exports every type of network and of dynamic model, and replays it in double and in float.
set -euo pipefail
nnloop=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

awk 'BEGIN {
    print "u1,u2,y,side"
    for (k = 0; k < 300; k++) {
        a = sin(0.003 * k * k); b = 5 + cos(0.9 * k)
        printf "%.6f,%.6f,%.6f,%s\n", a, b, 100 + y, (a > b - 5 ? "up */" : "down")
        y = 0.7 * y + a + 0.3 * a * a - 0.2 * b
    }
}' >data.csv

types_of() {
    "$nnloop" list | awk -v wanted="$1" '/^[A-Z]/ { group = $1 } group == wanted && /^ / { print $1 }'
}

replay() {
    for precision in --float=false --float; do
        "$nnloop" export "$1/model.json" "$precision" -o "$1/c$precision" >/dev/null
        echo "$1 $(make -s -C "$1/c$precision" test CFLAGS=-O0)" | tee /dev/stderr | grep -q ' passes: '
    done
}

for type in $(types_of Networks); do
    case $type in
    oja | competitive | som) outputs=() ;;
    perceptron | lvq) outputs=(--outputs side) ;;
    *) outputs=(--outputs y) ;;
    esac
    "$nnloop" train data.csv --inputs u1,u2 "${outputs[@]}" --network "$type" --epochs 5 --no-plots \
        -o "$type" >/dev/null
    replay "$type"
done

for type in $(types_of Dynamic | grep -vx grey_box); do
    "$nnloop" identify data.csv --inputs u1,u2 --outputs y --model "$type" --effort quick --no-plots \
        -o "$type" >/dev/null
    replay "$type"
done
