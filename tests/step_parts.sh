#!/usr/bin/env bash
# usage: step_parts.sh COMPILER ROOT SOURCE...
# Fails unless the sources build as strict C99, link against libm alone, and have no variables.
set -euo pipefail
compiler=$1 root=$2
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$compiler" -std=c99 -pedantic -Wall -Wextra -Wconversion -Werror -fno-pic -fno-stack-protector \
    -I "$root" -r -nostdlib "$@" -o "$scratch/steps.o"

libm=$("$compiler" -print-file-name=libm.so.6)
# A compiler may call the three memory functions even in freestanding code.
{ nm -D --defined-only "$libm" | sed 's/.* //; s/@.*//'; printf '%s\n' memcpy memmove memset; } \
    >"$scratch/allowed"
if nm -u "$scratch/steps.o" | sed 's/.* //' | grep -vxF -f "$scratch/allowed"; then
    echo "the step parts call the functions above, which are not in libm" >&2
    exit 1
fi
if nm "$scratch/steps.o" | grep -E ' [bBdDC] '; then
    echo "the step parts hold the variables above" >&2
    exit 1
fi
