# Run at every build. Writes OUTPUT only when the commit has changed, so nothing recompiles idly.
execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "#define RAFTER_COMMIT \"${commit}\"\n")
