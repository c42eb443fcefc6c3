#!/usr/bin/env bash
# Packs a build, unpacks it elsewhere, runs it, and builds the manual's example against it.
#
# usage: package_test.sh BUILD_FOLDER COMPILER [FLAGS]
set -euo pipefail
example=$(cd "$(dirname "$0")/../docs/example" && pwd)
build=$1
compiler=$2
work=$(mktemp -d "${TMPDIR:-/tmp}/rafter package XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"

expect() {
  grep -qF -- "$1" log || { cat log && echo "expected: $1" && exit 1; }
}

cpack --config "$build/CPackConfig.cmake" -B packed >log
mkdir prefix
tar -xf packed/rafter-*.tar.gz -C prefix --strip-components=1
LD_DEBUG=libs prefix/bin/rafter list >log 2>&1
expect stream/triad/impl:tuned
if grep -Fm3 "$build" log || grep -rlF "$build" prefix --include='*.cmake'; then
  echo "the package refers to the build folder" && exit 1
fi
if [[ -e prefix/lib/rafter/rafter ]]; then
  cat prefix/share/doc/rafter/licences/{libkokkos-dev,libc6,gcc-runtime} >log
  expect 'GCC Runtime Library Exception'
fi
if grep -q -- -march= <(prefix/bin/rafter run --predict --machine m1 --format json) && grep -qs avx /proc/cpuinfo &&
  command -v qemu-x86_64 >/dev/null && ! grep -qE 'RAFTER_CPU_ARCH:STRING=x86-64(-v2)?$' "$build/CMakeCache.txt"; then
  qemu-x86_64 -cpu Nehalem "$build/rafter" list >log 2>&1 || true
  expect 'this CPU lacks AVX'
fi

cp -r "$example" source
git -C source init -q
git -C source -c user.name=test -c user.email=test@localhost commit -qm first --allow-empty
cmake -S source -B mine "-DCMAKE_PREFIX_PATH=$work/prefix" "-DCMAKE_CXX_COMPILER=$compiler" "-DCMAKE_CXX_FLAGS=${3:-}" >log
cmake --build mine --parallel 2 >log 2>&1 || { cat log && exit 1; }
mine/application >log
expect 'mass is conserved'
answer=$(cat log)
if ldd mine/application | grep -E 'libbenchmark|libmpi'; then exit 1; fi
if [[ -e mine/heat ]]; then
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_plm=isolated \
    OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_rmaps_base_oversubscribe=1 OMP_NUM_THREADS=1 mpiexec -n 3 mine/heat >log </dev/null
  expect 'the wave decayed as it should'
fi
mine/water tune --layout separate --size 100kB --budget 1s --out tuned.json >log
mine/application tuned.json >log
expect "$answer"
sed 's/LayoutLeft/LayoutRight/' "$example/application.cpp" >source/application.cpp
cmake --build mine --target application >log 2>&1 || { cat log && exit 1; }
mine/application >log
expect "$answer"
if mine/application tuned.json >log 2>&1; then echo "it took another layout's tuning" && exit 1; fi
expect 'has no winner for this kernel'
mine/flow run --size 100kB --repetitions 1 --format csv >log
expect stencil/diffuse/impl:temporal/layout:field_first
if grep -F debug_build log; then exit 1; fi
mine/flow run --predict --machine m1 --format json >log
expect "\"commit\": \"$(git -C source rev-parse --short=12 HEAD)\""

# mistake EDIT MESSAGE: in $file, which $target compiles.
mistake() {
  sed "$1" "$example/$file" >"source/$file"
  if cmake --build mine --target "$target" >log 2>&1; then echo "'$1' compiled" && exit 1; fi
  grep -m 1 'error:' log | grep -qF -- "$2" || { cat log && echo "expected first: $2" && exit 1; }
  (($(wc -l <log) < 30)) || grep -q '^1 error generated' log || { cat log && exit 1; }
}
file=application.cpp target=application
mistake 's/total{}, rafter::views(h));/total{}, h);/' 'as rafter::views(a, b, ...)'
mistake 's/views(next_h, next_hu, next_hv)/views(next_h, next_hu, field::const_type(next_hv))/' 'neither const nor'
mistake 's/reduce(p, get<0>(p))/reduce(p, field()(coordinate<0>(p), 0))/' 'use lookup(view, index)'
file=diffuse.hpp target=flow
mistake 's/get<u, 1, 0>/get<u, 2, 0>/' 'an offset is beyond info.radius'
mistake 's/set<next>/set<u>/' 'set takes an updated field or an output'
mistake 's/static void apply/void apply/' 'void apply(Point& p) const'
mistake 's/set<next>/if (get<u>(p) > 0) set<next>/' 'use select(condition, a, b)'
