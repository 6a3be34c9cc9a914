# shellcheck shell=bash
# What the set-up scripts share.

require_go() {
  if ! command -v go >/dev/null; then
    echo "Go is needed to build clsuite: see https://go.dev/dl/" >&2
    exit 2
  fi
}

# Go's compiler, the linter and the tests' many short processes all take less CPU time with fewer collections.
collect_garbage_lazily() {
  export GOGC=400 GOMEMLIMIT=3GiB
}

# Installs those of the given Debian packages that are missing.
install_packages() {
  local package missing=()
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Make sure that its packages for these are installed: $*" >&2
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  apt_get update
  apt_get install --no-install-recommends "${missing[@]}"
}

# unpack_package PACKAGE DIR puts a Debian package's files under DIR, and installs only what it depends on.
unpack_package() {
  apt_get update
  rm -f "$2/$1"_*.deb
  (cd "$2" && apt-get download -qq "$1")
  apt_get satisfy --no-install-recommends "$(dpkg-deb --field "$2/$1"_*.deb Depends)"
  dpkg-deb --extract "$2/$1"_*.deb "$2"
}

apt_get() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -y -qq "$@"
}

install_test_packages() {
  install_packages ocl-icd-libopencl1 pocl-opencl-icd oclgrind cvise gcc make git libc6-dev opencl-c-headers
}

# scripts/check-windows links a DLL with binutils.
install_wine() {
  install_packages ocl-icd-libopencl1 pocl-opencl-icd wine64 binutils
}

# Ubuntu has Chromium only as a snap. Without a browser, the tests of the HTML report skip.
install_browser() {
  if ! grep -qs '^ID=ubuntu' /etc/os-release; then
    install_packages chromium
  fi
}

# The fleet's test runs a cluster of its own. Without a slurm.conf, the packages' daemons stay off.
install_slurm() {
  install_packages slurmctld slurmd slurm-client munge
}

# The tests of capture run these programs. Neither brings an OpenCL platform, once PoCL is there.
install_captured_programs() {
  install_packages ffmpeg python3-pyopencl
}

# Installs LLVM's AMDGPU back end and Intel's GPU compiler, and puts them in the environment. Intel's package is
# unpacked and not installed, or its platform would join every later run on this machine.
install_vendor_compilers() {
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/clsuite-tools/ocloc
  if [[ -z ${HIP_DEVICE_LIB_PATH:-} ]]; then
    install_packages clang-15 rocm-device-libs
    HIP_DEVICE_LIB_PATH=$(dpkg --listfiles rocm-device-libs | grep '/amdgcn/bitcode$')
    export HIP_DEVICE_LIB_PATH
  fi
  PATH=$PATH:$home/bin
  command -v ocloc >/dev/null && return
  mkdir -p "$home/bin"
  unpack_package intel-opencl-icd "$home"
  printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' \
    "$(dirname "$home"/usr/lib/*/libocloc.so)" "$home/usr/bin/ocloc" >"$home/bin/ocloc"
  chmod +x "$home/bin/ocloc"
}

install_lint_packages() {
  install_packages shellcheck cppcheck flake8 mypy gcc libc6-dev opencl-c-headers
}

# Puts golangci-lint in a folder of the cache, which the PATH gains. Building it takes minutes, so
# conda-forge's build comes first. That is made with Go 1.26, and cannot read a later one's library.
install_golangci_lint() {
  local go_version home
  go_version=$(go env GOVERSION)
  home=${XDG_CACHE_HOME:-$HOME/.cache}/clsuite-tools/golangci-lint-for-$go_version
  PATH=$home/bin:$PATH
  if [[ ! -x $home/bin/golangci-lint && $go_version == go1.26* ]] && command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$home" --override-channels --channel conda-forge golangci-lint=2.12.2 || true
  fi
  [[ -x $home/bin/golangci-lint ]] ||
    CGO_ENABLED=0 GOBIN=$home/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
}

# Puts nFPM, which makes the .deb and the .rpm, in a folder of the cache, which the PATH gains.
install_nfpm() {
  local version=v2.45.2
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/clsuite-tools/nfpm-$version
  PATH=$home:$PATH
  [[ -x $home/nfpm ]] || CGO_ENABLED=0 GOBIN=$home go install "github.com/goreleaser/nfpm/v2/cmd/nfpm@$version"
}
