# notify TEXT shows a desktop notification, and with voice=yes also speaks it.
voice=@@voice@@
notify() {
  title="Agent in $(basename "$HOOKIFY_ROOT")"
  if command -v osascript >/dev/null; then
    osascript -e 'on run argv' -e 'display notification (item 2 of argv) with title (item 1 of argv)' -e 'end run' \
      "$title" "$1" || exit 1
  elif command -v notify-send >/dev/null; then
    notify-send -- "$title" "$(printf '%s' "$1" | sed 's/&/\&amp;/g; s/</\&lt;/g')" || exit 1
  else
    echo "cannot show a notification: install notify-send (libnotify)" >&2
    exit 1
  fi
  [ "$voice" = yes ] || return 0
  speaker=$(command -v say || command -v espeak-ng || command -v espeak) || {
    echo "cannot speak: install espeak-ng" >&2
    exit 1
  }
  printf '%s\n' "$1" | "$speaker"
}
