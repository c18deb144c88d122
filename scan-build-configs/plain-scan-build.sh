#!/bin/sh
# The stock scan-build with nothing between it and the plugin. It suits a build that takes $CC from
# the environment and whose flags Clang knows; docs/builds.md says where it goes wrong.
#
#   plain-scan-build.sh firmware.xml [SCAN-BUILD OPTIONS] make
#
# For a cross build, the options are:
#   --use-cc arm-none-eabi-gcc --analyzer-target arm-none-eabi
#   -analyzer-config 'embedded.StructDB:Compiler=arm-none-eabi-gcc'
set -eu
database=$1
shift
units=$(mktemp -d)
trap 'rm -rf "$units"' EXIT
"${SCAN_BUILD:-scan-build-14}" -load-plugin "$(structdb plugin-path)" \
    -enable-checker embedded.StructDB -analyzer-config "embedded.StructDB:OutputDir=$units" "$@"
structdb merge "$units" -o "$database"
