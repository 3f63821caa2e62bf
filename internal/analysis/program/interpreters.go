package program

// interpreterPrograms describes shells and the interpreters that accept inline code.
var interpreterPrograms = [...]Program{
	{Names: "sh|bash#|zsh#|dash|ksh#|ash|mksh|rbash|yash|csh|tcsh", Options: "-c:(code,text...) -s:(source,text...) -n:inert -o= -O= --rcfile|--init-file=read:impure", Operands: "source auto...", Traits: Pure | OptionsFirst, Language: Shell},
	{Names: "fish|nu|xonsh|elvish", Options: "-c|--command=code:skip -C|--init-command=script -n|--no-execute:inert", Operands: "source auto...", Traits: Pure | OptionsFirst, Language: Shell},
	{Names: "source|.", Operands: "source auto...", Traits: Pure | OptionsFirst | InShell, Language: Shell},
	{Names: "pwsh|powershell", Options: "-Command|-c=joined -CommandWithArgs|-cwa=code:skip -EncodedCommand|-e|-ec|-enc=:skip -File|-f=source:skip -ExecutionPolicy|-ep|-ex= -WorkingDirectory|-wd=directory -WindowStyle|-w= -InputFormat= -OutputFormat= -ConfigurationName= -Version|-v:inert", Operands: "source auto...", Traits: Pure | Cmdlet | WordOptions, Language: PowerShell},
	{Names: "cmd", Operands: "text...", Traits: OptionsFirst},
	{Names: "python#|pypy#|py|ipython#", Options: "-c=code:skip -m=module -W= -X= -V:inert -h:inert", Operands: "source auto...", Traits: OptionsFirst | Packaged, Language: Python},
	{Names: "node|nodejs|tsx|ts-node|zx", Options: "-e|--eval|-p|--print|-pe=code:skip -r|--require|--import|--loader=auto --env-file|--env-file-if-exists=read --input-type= -C|--conditions= -v:inert --test|--run|-c|--check:(auto...)", Operands: "source auto...", Traits: OptionsFirst | WordOptions | Packaged, Language: JavaScript},
	{Names: "deno", Options: "-c|--config=read --env-file?=read", Traits: PartialOptions},
	{Names: "deno eval", Operands: "code auto...", Language: JavaScript},
	{Names: "deno run", Operands: "source auto...", Traits: OptionsFirst, Language: JavaScript},
	{Names: "deno fmt", Options: "--check:dryrun", Operands: "edit...", Traits: Recursive | DefaultsToDot, Files: webFiles},
	{Names: "ruby#|jruby|irb", Options: "-e=code:skip -i?=:inplace -r= -I= -C=directory -E= -F?= -x?= -W?= -v:inert -S=command", Operands: "source auto...", Traits: OptionsFirst | Packaged, Language: Ruby},
	{Names: "perl#", Options: "-e|-E=code:skip -i?=:inplace -I= -M|-m?= -F?= -x?= -C?= -d?= -D?= -V?=:inert -v:inert", Operands: "source auto...", Traits: OptionsFirst, Language: Perl},
	{Names: "php#", Options: "-r|-R|-B|-E=code:skip -f|-F=source:skip -d= -c= -S=:skip -t= -v|-i|-m:inert", Operands: "source auto...", Traits: OptionsFirst, Language: PHP},
	{Names: "lua#|luajit", Options: "-e=code:skip -l= -v:inert", Operands: "source auto...", Traits: OptionsFirst, Language: Lua},
	{Names: "json.tool", Options: "--indent=", Operands: "read write", Traits: Packaged},
}
