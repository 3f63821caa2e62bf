#!/bin/sh
# hookify: about = "Archives the prompt."
# hookify: lock = "archive"
# shellcheck source=/dev/null
. "$(dirname "$0")/../lib/archive.sh"

append_entry "## Prompt ($(format_header))

$(hookify get --mask prompt)"
