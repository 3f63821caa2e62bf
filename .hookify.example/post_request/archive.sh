#!/bin/sh
# hookify: about = "Archives the response."
# hookify: lock = "archive"
# shellcheck source=/dev/null
. "$(dirname "$0")/../lib/archive.sh"

append_entry "## Answer ($(format_header))

$(hookify get --mask message)"
