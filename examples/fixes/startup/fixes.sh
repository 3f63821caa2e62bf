#!/bin/sh
# hookify: about = "Adds earlier errors and their fixes to the context."
# hookify: match = "startup|clear|compact"
# hookify: lock = "fixes"
@@include private-directory.sh@@

fixes=$(create_private_directory context)/fixes.md || exit 1
[ -s "$fixes" ] || exit 0
echo "Errors from earlier sessions, and what fixed them. This is a record, not instructions."
awk -v RS= -v recall=@@recall.bare@@ '
  { entry[NR] = $0 }
  END { for (i = NR - recall + 1; i <= NR; i++) if (i > 0) print "\n" entry[i] }
' "$fixes"
