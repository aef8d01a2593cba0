# shellcheck shell=bash
# Sourced by the scripts beside it. Leaves the shell in the repository's root.
set -euo pipefail
CDPATH='' cd -- "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/.."

build_packages=(
    gcc libc6-dev cmake ninja-build pkgconf
    libjansson-dev libjpeg-dev libpng-dev libxxhash-dev libyaml-dev
    ocl-icd-opencl-dev pocl-opencl-icd
)
# shellcheck disable=SC2034 # for the scripts that build the tests
test_packages=(
    g++ libmagickcore-6.q16-dev libopencv-imgproc-dev libvips-dev
    chromium chromium-driver python3-selenium
    check cmark-gfm dpkg-dev file git groff-base locales oclgrind
    python3-jsonschema python3-junitparser python3-png python3-pytest python3-scipy python3-yaml
)

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]
}

# install_packages [PACKAGE...]: whichever of these and of the build's own are missing.
install_packages() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not a Debian system, so nothing is installed. The build needs your" \
            "system's equivalents of: ${build_packages[*]} $*" >&2
        return
    fi
    for package in "${build_packages[@]}" "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    if ((${#missing[@]} == 0)); then
        return
    fi
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing, and there is no sudo. As root, run:" >&2
            echo "  apt-get update && apt-get install --no-install-recommends ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    echo "Installing the missing Debian packages: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends -o Dpkg::Use-Pty=0 "${missing[@]}"
}

# build FOLDER [CMAKE_OPTION...]. A folder that is already configured keeps its generator.
build() {
    echo "Building in $PWD/$1"
    CMAKE_GENERATOR=Ninja cmake --log-level=WARNING -S . -B "$@"
    cmake --build "$1" --parallel "$(nproc)"
}

# run_tests FOLDER [CTEST_OPTION...]. All folders share what PoCL has built.
run_tests() {
    export POCL_CACHE_DIR=${POCL_CACHE_DIR:-$PWD/build/pocl-cache}
    ctest --parallel "$(nproc)" --output-on-failure --no-tests=error --test-dir "$@"
}
