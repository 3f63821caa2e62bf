package program

// networkPrograms describes the programs that transfer files or run a command on another machine.
var networkPrograms = [...]Program{
	{Names: "curl", Options: "-o|--output=write -O|--remote-name|--remote-name-all:saveurl --output-dir= -D|--dump-header|-c|--cookie-jar|--trace|--trace-ascii|--stderr|--etag-save=write -d|--data|--data-ascii|--data-binary|--data-urlencode|--json|-F|--form|-H|--header|-w|--write-out|--url-query|--variable=upload --data-raw|--form-string= -T|--upload-file|-K|--config|--cacert|--netrc-file=read --key=path -b|--cookie|-E|--cert=auto --url=url --head --netrc -X|--request= -u|--user= -A|--user-agent= -e|--referer= -x|--proxy= -U|--proxy-user= -m|--max-time= -r|--range= -C|--continue-at= -z|--time-cond= -y= -Y= -Q|--quote= --connect-timeout= --retry= --retry-delay= --retry-max-time= --max-redirs= --resolve= --connect-to= --unix-socket= --limit-rate= --proto= --noproxy= --oauth2-bearer= --aws-sigv4= --interface=", Operands: "url..."},
	{Names: "wget", Options: "-O|--output-document=write -o|--output-file|-a|--append-output|--save-cookies=write -P|--directory-prefix= -i|--input-file|--post-file|--body-file|--load-cookies|--config=read --spider:dryrun --post-data|--body-data= --header= --method= -U|--user-agent= --user= --password= -t|--tries= -T|--timeout= -w|--wait= -e|--execute= -l|--level= -A|--accept= -R|--reject= -n=", Operands: "url..."},
	{Names: "http|https|xh", Options: "-o|--output=write -a|--auth= -A|--auth-type= --session=", Operands: "upload..."},
	{Names: "nc|ncat|netcat|ping|dig|nslookup|host|telnet", Operands: "text...", Traits: PartialOptions},
	{Names: "ssh|autossh", Options: "-i=path -F=read -E=write -B|-b|-c|-D|-e|-I|-J|-L|-l|-m|-o|-P|-p|-R|-S|-w= -O|-Q|-W=:inert -N|-G|-V:inert -f:detach", Operands: "text joined", Traits: Remote | DefaultsToShell},
	{Names: "ssh-copy-id", Options: "-i=path -F=read -o|-p|-t=", Operands: "text..."},
	{Names: "mosh", Options: "--ssh= -p|--port=", Operands: "text command", Traits: Remote | DefaultsToShell},
	{Names: "scp", Options: "-r:recursive -i=path -F=read -c|-D|-J|-l|-o|-P|-S|-X=", Operands: "read... target", Traits: HostPaths},
	{Names: "vagrant", Operands: "text...", Traits: PartialOptions},
	{Names: "vagrant ssh", Options: "-c|--command=script", Operands: "text... joined", Traits: Remote | DefaultsToShell},
}
