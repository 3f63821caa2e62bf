#!/bin/sh
# hookify: about = "Shows a desktop notification."
# hookify: async = true
# hookify: timeout = "1m"
@@include notify.sh@@

text=$(hookify get --mask message | head -n 3 | cut -c 1-200)
notify "${text:-The agent is waiting for you.}"
