package program

const (
	// commonParameters are accepted by every cmdlet.
	commonParameters = "-WhatIf|-wi:dryrun -Confirm -Force -Verbose -PassThru -ErrorAction|-ea= -WarningAction|-wa= -ErrorVariable|-ev= -OutVariable|-ov= -Encoding= -Credential="

	itemFilters = " -Recurse|-rf|-fr:recursive -Filter=include -Include=include -Exclude=exclude"
)

// cmdlets describes PowerShell's commands for files and processes, and the equivalent static .NET methods.
var cmdlets = [...]Program{
	{Names: "Get-Content|gc|cat|type", Options: "-Path|-LiteralPath|-lp=read -TotalCount|-Head|-First= -Tail|-Last= -ReadCount= -Delimiter= -Raw -Wait", Operands: "read...", Traits: Pure},
	{Names: "Import-Csv|ipcsv|Import-Clixml|Get-FileHash|Format-Hex|fhx|Import-PowerShellDataFile", Options: "-Path|-LiteralPath=read -Algorithm= -Delimiter= -Header=", Operands: "read", Traits: Pure},
	{Names: "Select-String|sls", Options: "-Pattern=:skip -Path|-LiteralPath=read -Context= -Include=include -Exclude=exclude -InputObject=", Operands: "text read...", Traits: Pure},
	{Names: "Set-Content|sc|Add-Content|ac|Clear-Content|clc", Options: "-Path|-LiteralPath|-lp=write:skip -Value= -NoNewline", Operands: "write text...", Traits: Pure},
	{Names: "Out-File|Export-Csv|epcsv|Export-Clixml", Options: "-FilePath|-Path|-LiteralPath=write:skip -InputObject= -Width= -Delimiter= -Append -NoClobber", Operands: "write text...", Traits: Pure},
	{Names: "Tee-Object|tee", Options: "-FilePath|-Path|-LiteralPath=write:skip -Variable=:skip -InputObject= -Append", Operands: "write text...", Traits: Pure},
	{Names: "New-Item|ni|mkdir|md", Options: "-Path=write -Name= -ItemType|-Type= -Value|-Target=", Operands: "write", Traits: Pure},
	{Names: "Remove-Item|ri|rm|rmdir|rd|del|erase", Options: "-Path|-LiteralPath|-lp=delete" + itemFilters, Operands: "delete...", Traits: Pure},
	{Names: "Copy-Item|cpi|cp|copy", Options: "-Path|-LiteralPath|-lp=read:skip -Destination=target" + itemFilters, Operands: "read target", Traits: Pure},
	{Names: "Move-Item|mi|mv|move", Options: "-Path|-LiteralPath|-lp=move:skip -Destination=target" + itemFilters, Operands: "move target", Traits: Pure | Recursive},
	{Names: "Rename-Item|rni|ren", Options: "-Path|-LiteralPath|-lp=move:skip -NewName=", Operands: "move text", Traits: Pure | Recursive},
	{Names: "Set-ItemProperty|sp|Set-Acl|Unblock-File", Options: "-Path|-LiteralPath=mode:skip -Name= -Value= -AclObject=", Operands: "mode text..."},
	{Names: "Compress-Archive", Options: "-Path|-LiteralPath=read:skip -DestinationPath=write -CompressionLevel=", Operands: "read write", Traits: Pure | Recursive},
	{Names: "Expand-Archive", Options: "-Path|-LiteralPath=read:skip -DestinationPath=extract", Operands: "read extract"},
	{Names: "Invoke-WebRequest|iwr|Invoke-RestMethod|irm", Options: "-Uri= -OutFile=write -InFile=read -Method= -Body= -Headers= -ContentType=", Operands: "text..."},
	{Names: "Get-ChildItem|gci|ls|dir", Options: "-Path|-LiteralPath|-lp=path:skip -Depth=:recursive -File -Directory -Name -Hidden" + itemFilters, Operands: "path include", Traits: Pure},
	{Names: "Get-Item|gi|Resolve-Path|rvpa|Convert-Path", Options: "-Path|-LiteralPath|-lp=path", Operands: "path...", Traits: Pure},
	{Names: "Test-Path|Split-Path|Get-Acl|Get-ItemProperty|gp", Options: "-Path|-LiteralPath=path -PathType=", Operands: "path...", Traits: Pure},
	{Names: "Join-Path", Options: "-Path=path -ChildPath=path", Operands: "path...", Traits: Pure},
	{Names: "Set-Location|sl|cd|chdir", Options: "-Path|-LiteralPath|-lp=path", Operands: "path", Traits: Pure},
	{Names: "Push-Location|pushd", Options: "-Path|-LiteralPath|-lp=path", Operands: "path", Traits: Pure},
	{Names: "Pop-Location|popd", Operands: "text...", Traits: Pure},
	{Names: "Get-Location|gl|pwd", Operands: "text...", Traits: Pure},
	{Names: "Write-Output|echo|write", Operands: "text...", Traits: Pure},
	{Names: "Write-Host|Write-Error|Write-Warning|Write-Verbose|Out-Null|Out-String|Out-Host|Get-Date|Get-Command|gcm|Get-Help|Get-Process|Start-Sleep|sleep|Measure-Object|measure|ConvertFrom-Json|ConvertTo-Json|Format-Table|ft|Format-List|fl", Operands: "text...", Traits: Pure},
	{Names: "Where-Object|where|?|Select-Object|select", Operands: "text...", Traits: Pure},
	{Names: "Sort-Object|sort", Options: "-Top= -Bottom= -Unique", Operands: "text...", Traits: Pure},
	{Names: "ForEach-Object|foreach|%", Operands: "text..."},
	{Names: "Invoke-Expression|iex", Options: "-Command=code:skip", Operands: "code", Traits: Pure | InShell, Language: PowerShell},
	{Names: "Start-Process|saps|start", Options: "-FilePath=path:skip -ArgumentList|-Args=path -WorkingDirectory=directory -RedirectStandardOutput|-RedirectStandardError=write -RedirectStandardInput=read -Verb= -WindowStyle= -Wait -NoNewWindow", Operands: "path path...", Traits: IgnoresStatus},

	{Names: "[IO.File]::ReadAllText|[IO.File]::ReadAllLines|[IO.File]::ReadAllBytes|[IO.File]::ReadLines|[IO.File]::OpenRead|[IO.File]::OpenText", Operands: "read"},
	{Names: "[IO.File]::WriteAllText|[IO.File]::WriteAllLines|[IO.File]::WriteAllBytes|[IO.File]::AppendAllText|[IO.File]::AppendAllLines|[IO.File]::Create|[IO.File]::CreateText|[IO.File]::OpenWrite", Operands: "write"},
	{Names: "[IO.File]::Delete", Operands: "delete"},
	{Names: "[IO.Directory]::Delete", Operands: "delete", Traits: Recursive},
	{Names: "[IO.File]::Copy", Operands: "read write"},
	{Names: "[IO.File]::Move|[IO.Directory]::Move", Operands: "move write", Traits: Recursive},
}
