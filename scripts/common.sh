# shellcheck shell=bash
# What the scripts share: finding or installing their tools, and running Trunk.
# It keeps to bash 3.2, which is what macOS has.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

WASM_TARGET=wasm32-unknown-unknown
TRUNK_VERSION=0.22.1
# Package managers lag behind.
OLDEST_TRUNK=0.21.14
WASM_SPLIT_VERSION=0.2.4
# Version 108, in Debian 12, reports no error but exports the wrong table, which breaks the module.
OLDEST_WASM_OPT=116

# Tools live outside the checkout, so that every clone shares them.
CACHE="${XDG_CACHE_HOME:-$HOME/.cache}/credence"

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

have() {
    command -v "$1" >/dev/null 2>&1
}

# Applies sed's script $2 to the file $1. The option for that differs between systems.
edit() {
    sed "$2" "$1" >"$1.new"
    mv "$1.new" "$1"
}

# Prints the first number, dotted or not, in a program's account of its version.
version_of() {
    "$1" --version 2>/dev/null | grep -Eo '[0-9]+(\.[0-9]+)*' | sed -n 1p
}

# Succeeds if program $1 runs and its version is at least $2.
at_least() {
    local version
    version=$(version_of "$1") || return 1
    [ "$(printf '%s\n' "$2" "$version" | sort -t . -k 1,1n -k 2,2n -k 3,3n | sed -n 1p)" = "$2" ]
}

exactly() {
    [ "$(version_of "$1")" = "$2" ]
}

# Succeeds if the check given after $1 passes, as things stand or with the cache's folder $1 ahead on PATH.
available() {
    local folder="$CACHE/$1/bin"
    shift
    hash -r
    "$@" && return
    [ -d "$folder" ] || return 1
    PATH="$folder:$PATH"
    "$@"
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs the conda-forge packages given after $1 in the cache's folder $1.
conda_install() {
    local prefix="$CACHE/$1"
    shift
    have micromamba || return 1
    say "Installing $* with micromamba"
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# Installs the crate given after $1 in the cache's folder $1.
cargo_install() {
    local prefix="$CACHE/$1"
    shift
    say "Compiling $1, which takes some minutes but happens only once"
    rm -rf "$prefix"
    cargo install --locked --root "$prefix" "$@"
}

# Installs system packages. Each argument is MANAGER:PACKAGES, and the first manager found is used.
system_install() {
    local entry manager packages
    for entry in "$@"; do
        manager=${entry%%:*}
        have "$manager" || continue
        read -r -a packages <<<"${entry#*:}"
        say "Installing ${entry#*:} with $manager"
        case $manager in
        apt-get)
            # One unreachable source fails the update, though the others may have all that is needed.
            as_root apt-get update -qq || true
            as_root env DEBIAN_FRONTEND=noninteractive \
                apt-get install -qq --no-install-recommends "${packages[@]}" || return 1
            ;;
        dnf) as_root dnf install -y "${packages[@]}" || return 1 ;;
        pacman) as_root pacman -S --needed --noconfirm "${packages[@]}" || return 1 ;;
        brew) brew install "${packages[@]}" || return 1 ;;
        esac
        hash -r
        return 0
    done
    return 1
}

need_wasm_target() {
    [ -d "$(rustc --print target-libdir --target "$WASM_TARGET")" ] ||
        rustup target add "$WASM_TARGET" ||
        die "Install Rust's standard library for $WASM_TARGET, then try again."
}

need_trunk() {
    local check=(at_least trunk "$OLDEST_TRUNK")
    available trunk "${check[@]}" && return
    conda_install trunk "trunk>=$OLDEST_TRUNK" && available trunk "${check[@]}" && return
    system_install pacman:trunk brew:trunk && "${check[@]}" && return
    # Trunk only starts other programs, so optimising it would be time lost.
    cargo_install trunk trunk --version "$TRUNK_VERSION" --debug
    available trunk "${check[@]}" || die "Trunk was installed but does not run."
}

# The program must have exactly the version of the crate, which package managers seldom offer.
need_wasm_bindgen() {
    local version
    version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/^version = "\(.*\)"$/\1/p;}' Cargo.lock)
    [ -n "$version" ] || die "Cargo.lock does not list wasm-bindgen."
    local folder="wasm-bindgen-$version" check=(exactly wasm-bindgen "$version")
    available "$folder" "${check[@]}" && return
    cargo_install "$folder" wasm-bindgen-cli --version "$version" \
        --debug --no-default-features --bin wasm-bindgen
    available "$folder" "${check[@]}" || die "wasm-bindgen was installed but does not run."
}

# It cannot tell its version, so only the cache's copy is trusted.
need_wasm_split() {
    local folder="wasm-split-$WASM_SPLIT_VERSION"
    [ -x "$CACHE/$folder/bin/wasm-split-cli" ] ||
        cargo_install "$folder" wasm_split_cli_support --version "$WASM_SPLIT_VERSION" --debug --features build-binary
    PATH="$CACHE/$folder/bin:$PATH"
}

need_wasm_opt() {
    local check=(at_least wasm-opt "$OLDEST_WASM_OPT")
    available binaryen "${check[@]}" && return
    conda_install binaryen "binaryen>=$OLDEST_WASM_OPT" && available binaryen "${check[@]}" && return
    system_install apt-get:binaryen dnf:binaryen pacman:binaryen brew:binaryen && "${check[@]}" && return
    # This compiles all of Binaryen's C++, so it comes last.
    have c++ || system_install apt-get:g++ dnf:gcc-c++ pacman:gcc || die "Install a C++ compiler, then try again."
    cargo_install binaryen wasm-opt
    available binaryen "${check[@]}" || die "wasm-opt was installed but does not run."
}

need_site_tools() {
    have cargo || die "Install Rust, then try again."
    need_wasm_target
    need_trunk
    need_wasm_bindgen
    need_wasm_split
    need_wasm_opt
}

# Prints a checksum of the names and contents of the files that decide what the page and the worker do.
build_id() {
    find src .cargo Cargo.toml Cargo.lock -type f ! -name '.*' -exec cksum {} + |
        LC_ALL=C sort | git hash-object --stdin | cut -c 1-12
}

# Only Trunk sees the build id, so that it never makes Cargo repeat a native build.
become_trunk() {
    CREDENCE_BUILD=$(build_id)
    export CREDENCE_BUILD
    # Trunk refuses the usual NO_COLOR=1.
    [ -z "${NO_COLOR:-}" ] || export NO_COLOR=true
    exec trunk --skip-version-check "$@"
}

build_site() {
    say "Building the site"
    (become_trunk build)
}

have_browser() {
    have chromedriver || return 1
    have chromium || have chromium-browser || have google-chrome || [ -d "/Applications/Google Chrome.app" ]
}

# The browser and its driver must match, so both come from the system's package manager.
need_browser() {
    have_browser && return
    local casks=chromedriver
    [ -d "/Applications/Google Chrome.app" ] || casks="google-chrome $casks"
    system_install "apt-get:chromium chromium-driver fonts-dejavu-core" "dnf:chromium chromedriver" \
        pacman:chromium "brew:--cask $casks" && have_browser && return
    die "Install Chromium or Chrome, put its chromedriver on PATH, then try again."
}

# Debian's Python comes without the means to make an environment, so having python3 is not enough.
python_will_do() {
    at_least python3 3.11 && python3 -c 'import ensurepip, venv' 2>/dev/null
}

need_python() {
    available python python_will_do && return
    conda_install python python=3.12 && available python python_will_do && return
    system_install apt-get:python3-venv dnf:python3 pacman:python brew:python && python_will_do && return
    die "Install Python 3.11 or later with its venv module, then try again."
}
