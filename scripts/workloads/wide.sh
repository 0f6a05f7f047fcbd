#!/usr/bin/env bash
# usage: scripts/bench --wide
# Times every plant of the scoreboard under a PID, and every controller on the arm, with sensor noise
# and the default solver, on one core. It rewrites the two tables in docs/speed.md.
set -euo pipefail
export LC_ALL=C
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"
install_missing "${packages[@]}"
build "$root/build" nnloop
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# seconds COMMAND SAMPLES [OPTION...]: the least of three.
seconds() {
    local start
    for _ in 1 2 3; do
        start=$EPOCHREALTIME
        taskset -c 0 "$root/build/nnloop" "$1" "$file" --set "controllers={c: {type: $type}}" --set sweep.grid=null \
            --set sweep.runs=32 --set "limits=$limits" --set score_from=0 --set "duration=$2*$period" "${@:3}" --threads 1 --no-plots \
            -o "$scratch/out" >/dev/null || kill $$
        echo "$start $EPOCHREALTIME"
    done | awk '{ print $2 - $1 }' | sort -g | sed -n 1p
}

# each COMMAND RUNS SAMPLES [OPTION...]: the nanoseconds that each sample adds, up to ten times as many.
each() {
    awk -v short="$(seconds "$1" "$3" "${@:4}")" -v long="$(seconds "$1" $((10 * $3)) "${@:4}")" -v n=$((9 * $2 * $3)) \
        'BEGIN { printf "%.0f", (long - short) / n * 1e9 }'
}

# row LABEL SAMPLES DELAY: of $file under $type. The delay is in samples.
row() {
    local period start
    period=$(sed -n 's/^sample_time: //p' "$file")
    start=$(seconds run 1000 --no-traces)
    printf '| %s | %.3f | %s | %s | %s | %s |\n' "$1" "$start" "$(each run 1 "$2" --no-traces)" \
        "$(each run 1 "$2" --no-traces --set "actuator.delay=$3*$period")" "$(each run 1 $(($2 / 2)))" \
        "$(each sweep 32 $(($2 / 5)))"
}

# heading WORD
heading() {
    echo "| $1 | Design and 1000 samples, s | Alone | With a delay | With its trace | In a sweep |"
    echo "|---|---|---|---|---|---|"
}

limits=null
{
    heading Plant
    for file in "$root"/scenarios/scoreboard/*.yaml; do
        name=$(basename "$file" .yaml)
        [[ $name != common ]] || continue
        type=pid delay=0.5
        [[ $name != ball_and_beam ]] || type=lqr
        ! grep -q 'k+1' "$file" || delay=1
        row "\`$name\`" 50000 "$delay"
    done
} | tee "$scratch/plants"
{
    heading Controller
    file=$root/scenarios/scoreboard/arm.yaml limits='{q: [-3, 3]}'
    for type in pid lqr nn_pid nn_mrac nn_str 'nn_str, form: direct' neuro_fuzzy model_free feedback_error expert \
        nn_mpc nn_imc narma_l2 indirect_mrac clone adhdp; do
        row "\`$type\`" 30000 0.5
    done
} | tee "$scratch/controllers"
replace_table "$root/docs/speed.md" "| Plant |" "$scratch/plants"
replace_table "$root/docs/speed.md" "| Controller |" "$scratch/controllers"
