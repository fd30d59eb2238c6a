# The Debian packages that cop needs, and how to install them. Other scripts source this file.
# shellcheck shell=bash disable=SC2034

build_packages=(gcc libc6-dev make cmake pkgconf libelf-dev libjansson-dev libmsgpack-dev
    libzstd-dev zlib1g-dev)
test_packages=(libcriterion-dev libmpfr-dev g++ git file dpkg-dev abigail-tools groff-base parallel
    libamdhip64-dev libamd-comgr-dev libhsa-runtime-dev libxml2-utils bsdutils jq xz-utils libdw1
    python3-numpy python3-pytest python3-venv)
# The tests that compare cop with LLVM skip without these, except in CI.
llvm_packages=(llvm-22 lld-22 clang-22 clang-tools-22)
lint_packages=(clang-tidy-22 clang-format-22 libclang-rt-22-dev ninja-build ccache shellcheck mypy)

apt_get() {
    local sudo=()
    [ "$(id -u)" -eq 0 ] || sudo=(sudo)
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
}

# Installs those of the packages that are missing. It asks for no privilege if none is.
install_packages() {
    local package missing=()
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here. Going on as if these were installed: $*" >&2
        return
    fi
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}"
    # One broken source fails the update, though the others may have all that is needed.
    apt_get update || true
    apt_get install -y --no-install-recommends "${missing[@]}"
}
