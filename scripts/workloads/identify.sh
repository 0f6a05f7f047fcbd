#!/usr/bin/env bash
# usage: scripts/workloads/identify.sh DATA
# Identifies each public benchmark in DATA with three seeds, and rewrites the table in
# docs/neural_state_space.md. The test files are only scored.
set -euo pipefail
export LC_ALL=C
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

data=$(realpath "$1")
install_missing "${packages[@]}" jq
build "$root/build" nnloop
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# measure FOLDER WARMUP FACTOR [OPTION...]: a JSON list with each test's RMSE times FACTOR, or with a
# FACTOR of 0 its outputs' mean fit, and then the seconds.
measure() {
    local file start files=()
    for file in "$data/$1"/train*.csv; do files+=("$file"); done
    for file in "$data/$1"/test*.csv; do files+=(--test "$file"); done
    start=$EPOCHREALTIME
    "$root/build/nnloop" identify "${files[@]}" --warmup "$2" "${@:4}" --threads 2 --no-plots --json \
        -o "$scratch/out" >"$scratch/results.json"
    jq -c --argjson factor "$3" "[(.tests[].outputs | map(if \$factor > 0 then .rmse * \$factor else .fit end)
        | add / length), $EPOCHREALTIME - $start]" "$scratch/results.json"
}

# row LABEL FOLDER WARMUP FACTOR [OPTION...]
row() {
    local label=$1 seed
    shift
    {
        measure "$@" --model arx
        for seed in 1 2 3; do measure "$@" --seed "$seed"; done
    } | jq -rs --arg name "$label" --argjson factor "$3" '
        def short: pow(10; 2 - (fabs | log10 | floor)) as $scale | (. * $scale | round) / $scale;
        def cell: .[:-1] | map(short | tostring) | join(" / ");
        (.[1:] | transpose | map(sort)) as $seeds
        | "| \($name) | \(.[0] | cell) | **\($seeds | map(.[1]) | cell)** | \($seeds
            | map(if $factor > 0 then .[2] else .[0] end) | cell) | \($seeds[-1][1] | round) |"'
}

{
    echo "| Data | \`arx\` | Default, median seed | Worst seed | Seconds |"
    echo "|---|---|---|---|---|"
    row "Cascaded Tanks, V" cascaded_tanks 50 1
    row "Coupled drives: high / low" ced 10 1
    row "Glass furnace, mean fit in %" daisy_glass_furnace 20 0
    row "Gas furnace" gas_furnace 20 1
    row "EMPS, mm" emps 20 1000
    row "Heat exchanger" daisy_heat_exchanger 50 1
    row "Steam generator, mean fit in %" daisy_steam_generator 50 0
    row "Silverbox, mV: arrow / arrow without extrapolation / multisine" silverbox 50 1000
    row "Wiener-Hammerstein, mV" wiener_hammerstein 50 1000
    row "The same with \`--effort long\`" wiener_hammerstein 50 1000 --effort long
} | tee "$scratch/table"
replace_table "$root/docs/neural_state_space.md" "| Data | \`arx\` |" "$scratch/table"
