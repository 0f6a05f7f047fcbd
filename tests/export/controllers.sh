#!/usr/bin/env bash
# usage: controllers.sh NNLOOP ROOT
# Exports every type of controller, and replays it in double and in float. All the float exports are
# then linked into one plugin and close the loop, where each must stay within 2% of its RMSE.
set -euo pipefail
nnloop=$1 root=$2
scenario=$root/tests/export/every_type.yaml
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# replay SCENARIO CONTROLLER FOLDER OPTION...
replay() {
    "$nnloop" export "$1" --controller "$2" -o "$3" "${@:4}" >/dev/null
    echo "$3 $(make -s -C "$3" test CFLAGS=-O0)" | tee /dev/stderr | grep -q ' passes: '
}

for type in $("$nnloop" list | awk '/^[A-Z]/ { group = $1 } group == "Controllers" && /^ / { print $1 }'); do
    grep -q "{type: ${type}[,}]" "$scenario" || { echo "$scenario lacks $type" >&2 && exit 1; }
done

# What that scenario lacks: several loops, angles, observers, parts, preview and the textbook rules.
while read -r name controller options; do
    # shellcheck disable=SC2086 # the options are several words
    replay "$root/scenarios/$name.yaml" "$controller" "$name-$controller" --set duration=20 \
        --set score_from=0 $options
done <<'END'
quadruple_tank mrac --float
swing_up mrac --learned --frozen
stirred_tank preview
nn_pid_textbook rbf --learned
wing_rock concurrent --learned --float
expert expert --learned --float
END
replay "$scenario" lqr observed --set 'sensor.measured=[y]'

cp "$scenario" loop.yaml
echo '#include <nnloop/types.h>' >plugin.c
table='' checks=''
mapfile -t names < <(awk -F '[ :]+' 'inside { print $2 } /^controllers/ { inside = 1 }' "$scenario")
for name in "${names[@]}"; do
    replay "$scenario" "$name" "$name" --learned
    "$nnloop" export "$scenario" --controller "$name" --float --name "f_$name" -o "f_$name" >/dev/null
    (cd "f_$name" && cc -std=c99 -Wall -Wextra -Wdouble-promotion -Werror -fPIC -c ./*.c &&
        cc ./*.o -lm -o replay && ./replay)
    reads=$(sed -n 's/.*_MEASURED_\(.*\),.*/"\1",/p' "f_$name/f_$name.h" | tr -d '\n')
    sed "s/NAME/f_$name/g" "$root/tests/export/adapter.c.in" >>plugin.c
    table+="{\"f_$name\", .reads = (const char *const[]){$reads 0}, .memory_size = sizeof(f_${name}_state),"
    table+=" .reset = f_${name}_start, .step = f_${name}_command, .update = f_${name}_tell},"
    echo "  f_$name: {type: f_$name, setpoint: reference}" >>loop.yaml
    checks+="  - abs(f_$name.y.rmse / $name.y.rmse - 1) < 0.02"$'\n'
    rm "f_$name/f_${name}_replay".[co]
done
echo "const nnloop_types nnloop_plugin = {1, 0, (const nnloop_controller_type[]){$table {0}}};" >>plugin.c
printf 'require:\n%s' "$checks" >>loop.yaml
cc -shared -fPIC -I "$root/include" plugin.c f_*/*.o -lm -o plugin.so
"$nnloop" --plugin plugin.so run loop.yaml --no-plots --no-traces

# An export needs only libm, and holds no variable.
cc -O2 -fno-pic -fno-stack-protector -r -nostdlib f_expert/*.c -o expert.o
if nm expert.o | grep -E ' [bBdDC] | [TR] nnl_| U (.*alloc|.*print.*|gsl.*|tanh|exp|sqrt)$'; then
    exit 1
fi
