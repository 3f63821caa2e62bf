#!/bin/sh
# hookify: about = "Posts the event to a server, and ignores the response."
# hookify: async = true
# hookify: timeout = "30s"
# A declarative hook with url = "..." sends the event unmasked, and lets the server decide. This one only notifies.
body_template=@@body@@
url=@@url@@
url=${WEBHOOK_URL:-$url}
if [ -z "$url" ]; then
  echo "no URL is configured: set WEBHOOK_URL" >&2
  exit 1
fi

# Other users can read a program's arguments, so curl gets the address and the token as options in a private file.
format_option() { printf '%s = "%s"\n' "$1" "$(printf '%s' "$2" | tr -d '\r\n' | sed 's/["\\]/\\&/g')"; }
options=$(mktemp "${TMPDIR:-/tmp}/hookify-webhook.XXXXXX") || exit 1
trap 'rm -f "$options"' EXIT
trap 'exit 1' HUP INT TERM
{
  format_option url "$url"
  format_option header "Content-Type: application/json"
  [ -z "$WEBHOOK_TOKEN" ] || format_option header "Authorization: Bearer $WEBHOOK_TOKEN"
} >"$options"

if [ -n "$body_template" ]; then
  body=$(hookify get --mask --template "$body_template") || exit 1
else
  body=$(hookify get --mask .) || exit 1
fi
status=$(printf '%s\n' "$body" | curl --disable --config "$options" --silent --show-error --globoff --proto =http,https \
  --data-binary @- --output /dev/null --write-out '%{http_code}') || exit 1
case $status in
2*) ;;
*) echo "the server responded with status $status" >&2 && exit 1 ;;
esac
