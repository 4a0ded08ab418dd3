# shellcheck shell=bash
# Installs and builds, for the run scripts and CI. Source it.
# All it says goes to standard error, so that a subcommand's output stays clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
readonly root
readonly build_dir=$root/build

# Lets ccache work with precompiled headers, and spares it a run of the preprocessor for each file.
export CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1

export EnTT_ROOT=${EnTT_ROOT:-$build_dir/entt}

fail() {
    echo "$*" >&2
    exit 1
}

# Prints the Debian or Ubuntu packages that the app needs beyond the library's.
app_packages() {
    echo qt6-base-dev qt6-charts-dev qt6-svg-dev qt6-qpa-plugins libgl-dev libcli11-dev fonts-dejavu-core \
        liblua5.4-dev libqscintilla2-qt6-dev libsimdjson-dev zlib1g-dev libdw-dev libglm-dev qt6-l10n-tools
    # Later releases have these files in qt6-base-dev.
    if grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then
        echo libqt6opengl6-dev
    fi
}

# Installs those of the given packages that are missing.
install_packages() {
    local -a missing=() as_root=()
    local package
    for package in "$@"; do
        if [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0

    echo "Installing: ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 2
        fi
        as_root=(sudo)
    fi
    # One unreachable source makes the update fail, though the rest may well do.
    "${as_root[@]}" apt-get update -qq >&2 || echo "Not every package list could be updated; going on." >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Like install_packages, but on other systems, or if that fails, the build gets to say what is missing.
try_to_install() {
    if command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; then
        install_packages "$@" || echo "Going on with what is installed." >&2
    fi
}

# Installs what the library needs, and any further packages given.
install_core_packages() {
    try_to_install g++ cmake ninja-build ccache libzstd-dev nlohmann-json3-dev "$@"
}

has_entt() {
    [[ -d $EnTT_ROOT/include/entt ]]
}

# Gets EnTT from conda-forge, for comparisons and tests. Without it those are skipped.
try_to_install_entt() {
    ! has_entt || return 0
    if ! command -v micromamba >/dev/null; then
        echo "EnTT comes from conda-forge, and micromamba is not on the PATH. Going on without it." >&2
    elif ! micromamba create --yes --quiet --prefix "$EnTT_ROOT" --override-channels --channel conda-forge entt >&2; then
        echo "EnTT could not be installed. Going on without it." >&2
    fi
}

list_dependencies() {
    cat >&2 <<'TEXT'
Orrery installs what it needs on Debian 12 and Ubuntu 24.04. Elsewhere, or if that failed, install:
  a C++20 compiler (GCC 12 or later), CMake 3.25 or later, Ninja,
  Qt 6.4 or later with Widgets, Charts, Svg, Network, Test and lrelease, zstd, nlohmann/json, CLI11,
  Lua 5.4 built as C++, QScintilla for Qt 6, simdjson, zlib, libdw,
  and for the tests, RapidCheck.
Then run this again, or use CMake directly: cmake -S . -B build && cmake --build build
TEXT
}

# Configures a source folder into a build folder. Further arguments are CMake options.
configure() {
    local source=$1 binary=$2
    shift 2
    local -a options=(-G Ninja --log-level=WARNING)
    if command -v ccache >/dev/null; then
        options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
    fi
    cmake -S "$source" -B "$binary" "${options[@]}" "$@" >&2
}

# Builds one target. Further arguments are CMake options.
build() {
    local target=$1
    shift
    local -a packages
    read -rd '' -a packages < <(app_packages) || true
    install_core_packages "${packages[@]}"
    if [[ ! -f $build_dir/build.ninja && ! -f $build_dir/Makefile ]]; then
        if ! configure "$root" "$build_dir" -DORRERY_TESTS=OFF "$@"; then
            list_dependencies
            return 2
        fi
    elif (($#)); then
        cmake -B "$build_dir" -S "$root" --log-level=WARNING "$@" >&2
    fi
    cmake --build "$build_dir" --target "$target" >&2
}
