#!/bin/sh
# hookify: about = "Archives the tool call and the files that it changed."
# hookify: lock = "archive"
# shellcheck source=/dev/null
. "$(dirname "$0")/../lib/archive.sh"

changed=$HOOKIFY_FILES
case $HOOKIFY_TOOL in Read | Grep | Glob | LS) changed= ;; esac
target=$(hookify get --mask command || hookify get --mask file)
append_entry "**$HOOKIFY_TOOL**${HOOKIFY_FAILED:+ failed} ($(format_header))${target:+

$(indent_text "$target")}${changed:+

Changed:

$(indent_text "$changed")}" "$changed"
