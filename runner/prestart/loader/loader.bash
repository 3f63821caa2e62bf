# Blocks a prestarted bash until its event arrives. BASH_ENV makes bash read this file before it opens the script.
hookify_wait_for_event() {
	builtin unset -f hookify_wait_for_event
	builtin local hookify_received=
	builtin printf r >&4
	builtin source /dev/fd/3
	[[ $hookify_received ]] || builtin exit 0
	builtin printf a >&4
	command exec 3<&- 4>&-
	SECONDS=0
}
hookify_wait_for_event "$_" # the argument restores $_
