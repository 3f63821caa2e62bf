#!/bin/sh
# hookify: about = "Adds the stored preferences to the context, with the instruction for adding one."
# hookify: lock = "preferences"
@@include private-directory.sh@@

preferences=$(create_private_directory context)/preferences.md || exit 1
echo 'When the user states a lasting preference, end your response with a line "Preference: ...", and it will be stored.'
if [ -s "$preferences" ]; then
  echo "Preferences so far:"
  cat "$preferences"
fi
