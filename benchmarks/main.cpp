#include "rafter/benchmarks/cli/main.hpp"
#include "rafter/benchmarks/kernels/builtin.hpp"

int main(int argc, char** argv) { return rafter::main(argc, argv, rafter::builtin_catalogue()); }
