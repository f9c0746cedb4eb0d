# shellcheck shell=bash
# Shared by the scripts: goes to the root of the checkout, and installs the packages that they need.
# shellcheck disable=SC2034 # each script uses only some of the lists

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

build_packages=(gcc libc6-dev make pkg-config libenet-dev libcglm-dev libcjson-dev libsodium-dev
    zlib1g-dev libassimp-dev g++ librecast-dev libmicrohttpd-dev libssl-dev libwslay-dev)
window_packages=(libsdl2-dev libfontconfig-dev libfreetype-dev libpng-dev libimgui-dev
    libgl1-mesa-dri fonts-dejavu-core)
test_packages=(libcriterion-dev "${window_packages[@]}" xvfb xdotool)
lint_packages=(clang clang-format clang-tidy shellcheck doxygen cmake eslint node-typescript)
cross_packages=(qemu-user gcc-{aarch64,i686,s390x}-linux-gnu libc6-dev-{arm64,i386,s390x}-cross)
windows_packages=(gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev dpkg-dev cmake zip wine wine64)
web_packages=(emscripten nodejs dpkg-dev fonts-dejavu-core)
web_test_packages=(chromium)
install_check_packages=(git cmake dpkg-dev man-db)

cores=$(getconf _NPROCESSORS_ONLN)

say() {
    echo "$*" >&2
}

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# Elsewhere packages have other names, so ask for the libraries themselves.
check_without_apt() {
    local libraries=(libenet cglm libcjson libsodium zlib assimp libmicrohttpd openssl)
    [[ " $* " == *" libcriterion-dev "* ]] && libraries+=(criterion)
    [[ " $* " == *" libsdl2-dev "* ]] && libraries+=(sdl2 fontconfig freetype2 libpng)
    if ! { command -v make && command -v "${CC:-cc}" && pkg-config --exists "${libraries[@]}"; } \
        >/dev/null 2>&1; then
        say "Install a C compiler, make, pkg-config and the development files of: ${libraries[*]} wslay."
        say "On Debian those are: $*"
        exit 1
    fi
}

need_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        check_without_apt "$@"
        return
    fi
    local missing=() as_root=() package
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "Some packages are missing. As root, run: apt-get install ${missing[*]}"
            exit 1
        fi
        as_root=(sudo)
    fi
    say "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq >&2 || say "Going on with the package lists as they are."
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}
