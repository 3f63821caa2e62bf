# shellcheck shell=sh
@@include private-folder.sh@@

# archive MARKDOWN adds that text to today's page, and the event to today's JSONL. Hold the lock "archive".
archive() {
  day=$(private_folder logs)/$(date +%F) || exit 1
  fields='timestamp,"session":session_id,event,prompt,"answer":last_assistant_message'
  fields=$fields',"tool":tool_name,"command":tool_input.command,"file":tool_input.file_path,failed'
  hookify get --mask "{$fields}" >>"$day.jsonl" || exit 1
  printf '%s\n\n' "$1" >>"$day.md"
}

# Sessions run side by side, so each entry names its own.
stamp() { printf '%s, session %.8s' "$(date +%T)" "$HOOKIFY_SESSION"; }
