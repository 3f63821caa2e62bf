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
