#!/bin/sh
# Writes the manual page from cop's own help, so that the two cannot disagree.
#   manual.sh PAGE COP...    where COP... runs cop, perhaps through an emulator
set -eu
page=$1
shift
overview=$("$@" --help)
help="@ cop
$overview"
for command in $(printf '%s\n' "$overview" | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    help="$help
@ $command
$("$@" "$command" --help)"
done
version=$("$@" --version)
printf '%s\n' "$help" | awk -v version="$version" -f "$(dirname "$0")/manual.awk" >"$page.new"
mv "$page.new" "$page"
