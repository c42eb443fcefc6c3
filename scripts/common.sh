# shellcheck shell=bash
# Sourced by the other scripts.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

fail() {
  echo "${0##*/}: $*" >&2
  exit 2
}

# Takes `--preset P` and `--gpu-arch A` out of the arguments, and leaves the others in `rest`.
# Sets `preset`, and `build_flags` to pass both on.
take_preset() {
  preset=openmp
  rest=()
  local architecture=
  while (($#)); do
    case $1 in
      --preset)
        (($# > 1)) || fail "--preset needs a name: openmp, debug, tools, cuda, hip or sycl"
        preset=$2
        shift
        ;;
      --gpu-arch)
        (($# > 1)) || fail "--gpu-arch needs Kokkos's name of the GPU, such as AMPERE80, AMD_GFX90A or INTEL_PVC"
        architecture=$2
        shift
        ;;
      --preset=*) preset=${1#*=} ;;
      *) rest+=("$1") ;;
    esac
    shift
  done
  grep -qsF "\"name\": \"$preset\"" "$top"/CMake*Presets.json ||
    fail "unknown preset '$preset': choose openmp, debug, tools, cuda, hip or sycl"
  # shellcheck disable=SC2034
  build_flags=(--preset "$preset" ${architecture:+"-DRAFTER_GPU_ARCH=$architecture"})
}

# Installs those of the named Debian packages that are absent. Returns 1 if it cannot.
apt_install() {
  local package absent=() as_root=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      absent+=("$package")
  done
  ((${#absent[@]})) || return 0
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || {
      echo "Without root, cannot run: apt-get install ${absent[*]}" >&2
      return 1
    }
    as_root=(sudo)
  fi
  echo "Installing ${absent[*]}" >&2
  "${as_root[@]}" apt-get -qq update &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get -qq install --no-install-recommends "${absent[@]}" >/dev/null
}

# One compiler a core, up to 16: login nodes are shared.
build_jobs() {
  local cores
  cores=$(env -u OMP_NUM_THREADS nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((cores < 16 ? cores : 16))}"
}

# private_apt FOLDER deb|deb-src SUITE ARCHITECTURE ARGUMENT...: runs apt-get in FOLDER/debs, on the host's
# Debian mirror. It has its own source list and state, so this needs no root and changes nothing else.
private_apt() {
  local apt=$1 kind=$2 suite=$3 architecture=$4 mirror
  shift 4
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  [[ -n $mirror ]] || fail "apt knows no Debian mirror; on Debian, run 'apt-get update' first"
  mkdir -p "$apt/lists/partial" "$apt/cache/archives/partial" "$apt/debs"
  echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$apt/list"
  : >"$apt/status"
  local private=(-qq "-oDir::Etc::SourceList=$apt/list" -oDir::Etc::SourceParts=-
    "-oDir::State::Lists=$apt/lists" "-oDir::State::status=$apt/status" "-oDir::Cache=$apt/cache"
    "-oAPT::Architecture=$architecture" "-oAPT::Architectures=$architecture"
    "-oAPT::Sandbox::User=$(id -un)")
  apt-get "${private[@]}" update
  (cd "$apt/debs" && apt-get "${private[@]}" "$@")
}

# apt_unpack FOLDER SUITE ARCHITECTURE PACKAGE...
apt_unpack() {
  local deb
  private_apt "$1/apt" deb "$2" "$3" download "${@:4}"
  for deb in "$1"/apt/debs/*.deb; do dpkg -x "$deb" "$1"; done
  rm -r "$1/apt"
}
