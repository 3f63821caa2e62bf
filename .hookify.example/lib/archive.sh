# shellcheck shell=sh
# create_private_directory logs|context creates and prints this project's output directory, which only you can read and
# git ignores. It is in the main checkout, so removing a worktree loses nothing. In the user's hooks directory, each
# project has a subdirectory.
umask 077
create_private_directory() {
  case $HOOKIFY_HOOK in
  user:*) directory=$(cd "$(dirname "$0")/.." && pwd)/$1 subdirectory=/${HOOKIFY_MAIN_ROOT:?} ;;
  *) directory=${HOOKIFY_MAIN_ROOT:?}/.hookify/$1 subdirectory= ;;
  esac
  mkdir -p "$directory$subdirectory" || return
  [ -e "$directory/.gitignore" ] || echo '*' >"$directory/.gitignore"
  printf '%s\n' "$directory$subdirectory"
}

# strip_escapes copies stdin without terminal escape sequences and control characters other than tab and newline.
strip_escapes() {
  escape=$(printf '\033') bell=$(printf '\007')
  LC_ALL=C sed -E -e "s/${escape}[]PX^_][^$bell$escape]*$bell?//g" -e "s/$escape\\[[0-?]*[ -/]*[@-~]//g" \
    -e "s/${escape}[ -/]*[0-~]//g" -e "s/$(printf '\302[\200-\237]')//g" | LC_ALL=C tr -d '\000-\010\013-\037\177'
}

# append_entry MARKDOWN [FILES] appends MARKDOWN to the page of the day, and the event to its JSONL file, with the changed
# files if FILES is not empty. It requires the lock "archive".
append_entry() {
  day=$(create_private_directory logs)/$(date +%F) || exit 1
  fields='timestamp,"session":session_id,event,cwd,branch,prompt,"answer":last_assistant_message'
  fields=$fields',"tool":tool_name,"command":tool_input.command,"file":tool_input.file_path,failed'
  hookify get --mask "{$fields${2:+,files}}" >>"$day.jsonl" || exit 1
  # An escape sequence may have hidden a secret from the first masking.
  printf '%s\n\n' "$1" | strip_escapes | hookify mask >>"$day.md"
}

# Concurrent sessions share a page, so each entry names its session.
format_header() {
  branch=$(hookify get branch)
  printf '%s, session %.8s, in %s%s' "$(date +%T)" "$HOOKIFY_SESSION" "$(hookify get cwd)" "${branch:+, on $branch}"
}

indent_text() { printf '%s\n' "$1" | sed 's/^/    /'; }
