#!/usr/bin/env bash
# usage: ranks.sh MPIEXEC NNLOOP
# Fails unless real ranks on this machine write the same bytes as one process, and an error is said once.
set -euo pipefail
mpiexec=$1 nnloop=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cat >s.yaml <<'END'
sample_time: 0.02
duration: 2
plant: arm
reference: {type: aprbs, min: -1, max: 1}
sensor: {noise: 0.01}
limits: {q: [-1.1, 1.1]}
controllers:
  pid: {type: pid, kp: 40, ki: 20, kd: 5}
  lqr: {type: lqr, q: [100, 1]}
sweep:
  grid: {actuator.max: [5, 50]}
  random:
    plant.params.gravity: {normal: [10, 3]}
    actuator.delay: {uniform: [0, 0.1]}
  runs: 211
tune: {budget: 100, runs: 10}
END

for command in sweep tune; do
    "$nnloop" "$command" s.yaml --threads 1 --json -o "$command-1" >"$command-1.out"
    for ranks in 2 3; do
        timeout 120 "$mpiexec" -n "$ranks" "$nnloop" "$command" s.yaml --json -o "$command-$ranks" \
            >"$command-$ranks.out"
        diff -r "$command-1" "$command-$ranks"
        diff "$command-1.out" "$command-$ranks.out"
    done
done

status=0
timeout 120 "$mpiexec" -n 2 "$nnloop" sweep s.yaml --set plant=wrong 2>error || status=$?
((status == 2))
[[ $(grep -c wrong error) == 1 ]]
