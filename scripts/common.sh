# shellcheck shell=bash
# What the other scripts share: installing packages, and building. All output goes to standard
# error, so that nnloop's own stays clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# shellcheck disable=SC2034 # used by the scripts that source this file
packages=(libc6-dev binutils make libgsl-dev libyaml-dev libjansson-dev libcsv-dev
    libstb-dev libmatio-dev libopenblas-dev gnuplot-nox)
# shellcheck disable=SC2034
test_packages=(libcriterion-dev locales mpich libmpich-dev zip unzip)
# shellcheck disable=SC2034
clang_packages=(clang-22 libclang-rt-22-dev libomp-22-dev)
# shellcheck disable=SC2034
sanitize_options=(-DCMAKE_C_COMPILER=clang-22 "-DNNLOOP_SANITIZE=address,undefined" -DCMAKE_BUILD_TYPE=Debug
    -DNNLOOP_MPI=OFF -DNNLOOP_MATIO=OFF -DNNLOOP_INSTALL=OFF)

is_installed() {
    if [[ $1 == gnuplot-nox ]] && command -v gnuplot >/dev/null; then
        return 0 # another build will do, and this one would replace it
    fi
    [[ $(dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null) == *"ok installed"* ]]
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    local log
    if ! log=$("$@" 2>&1 </dev/null); then
        echo "$log" >&2
        exit 2
    fi
}

# install_missing PACKAGE...
install_missing() {
    needed=("$@")
    command -v apt-get >/dev/null || return 0
    local missing=() package
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        echo "As root, run: apt-get install ${missing[*]}" >&2
        exit 2
    fi
    echo "Installing with apt-get: ${missing[*]}" >&2
    as_root apt-get update -qq >&2 || true # one stale source need not stop the rest
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
    local folder=$1 log
    shift
    if ! log=$(cmake -S "$root" -B "$folder" "$@" 2>&1); then
        rm -f "$folder/CMakeCache.txt"
        printf '%s\n\nnnloop needs GCC 16, CMake 4.4, and what Debian calls: %s\n' "$log" "${needed[*]}" >&2
        exit 2
    fi
}

# build FOLDER TARGET
build() {
    [[ -f $1/CMakeCache.txt ]] || configure "$1"
    [[ -x $1/nnloop ]] || echo "Building nnloop in $1" >&2
    quietly cmake --build "$1" --target "$2" --parallel "$(getconf _NPROCESSORS_ONLN)"
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
    ctest --test-dir "$@" --output-on-failure --no-tests=error --parallel "$(getconf _NPROCESSORS_ONLN)"
}

# replace_table PAGE START TABLE: puts the file TABLE in place of the Markdown table that begins with START.
replace_table() {
    awk -v start="$2" -v table="$3" '
        index($0, start) == 1 { while ((getline line <table) > 0) print line; inside = 1 }
        !/^\|/ { inside = 0 }
        !inside' "$1" >"$1.new"
    mv "$1.new" "$1"
}
