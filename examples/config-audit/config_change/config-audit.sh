#!/bin/sh
# hookify: about = "Logs which settings changed, and when."
# hookify: lock = "config-audit"
@@include private-directory.sh@@

log=$(create_private_directory logs)/config-audit.jsonl || exit 1
change=$(hookify get --mask '{source,"file":file_path,"session":session_id}') || exit 1
printf '{"time":"%s",%s\n' "$(date -u +%FT%TZ)" "${change#?}" >>"$log"
