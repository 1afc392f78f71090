packages:
  - packages/*
  - apps/*

verifyDepsBeforeRun: install

# These ship their binaries in platform packages and need no install script.
ignoredBuiltDependencies:
  - esbuild
  - msgpackr-extract
  - workerd
