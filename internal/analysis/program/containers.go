package program

const (
	containerExecOptions = "-e|--env= --env-file=read -u|--user= -w|--workdir= --detach-keys= --index= -d|--detach:detach "
	containerRunOptions  = containerExecOptions + "-v|--volume= --mount= -p|--publish= --name= --network|--net= --entrypoint= -l|--label= --label-file=read -h|--hostname= -m|--memory= --cpus= --gpus= --platform= --pull= --restart= --add-host= --cap-add= --cap-drop= --device= --dns= --expose= --link= --log-driver= --log-opt= --security-opt= --shm-size= --tmpfs= --ulimit= --volumes-from= --ipc= --pid= --userns= --group-add= --cidfile=write -a|--attach= -i|-t|-T|--interactive|--tty|--rm|--init|--privileged|--no-deps|--build"
	composeOptions       = "-f|--file=read -p|--project-name= --profile= --env-file=read --project-directory= --ansi= --progress= --parallel="
	kubectlOptions       = "-n|--namespace= --context= --cluster= --user= --kubeconfig=path -s|--server= --token= --as= --as-group= --request-timeout= -v= -f|--filename=auto -k|--kustomize= -l|--selector= --field-selector= -o|--output= -c|--container= --from-file|--from-env-file=auto --from-literal= --grace-period= --timeout= --dry-run?= --cascade?="
)

// containerPrograms describes container engines and kubectl.
var containerPrograms = [...]Program{
	{Names: "docker|podman|nerdctl", Options: "-c|--context|--connection= -H|--host|--url= -l|--log-level= --config= --namespace= --tlscacert|--tlscert|--tlskey=path", Operands: "text...", Traits: LocalOptions | PartialOptions},
	{Names: "docker|podman|nerdctl exec", Options: containerExecOptions + "-i|-t|--interactive|--tty|--privileged", Operands: "text command", Traits: Remote},
	{Names: "docker|podman|nerdctl run|create", Options: containerRunOptions, Operands: "text command", Traits: Remote},
	{Names: "docker|podman|nerdctl cp", Operands: "read target", Traits: HostPaths | Recursive},
	{Names: "docker|podman|nerdctl build|buildx", Options: "-f|--file=read -t|--tag= --build-arg= --target= --platform= --secret= -o|--output=", Operands: "text..."},
	{Names: "docker|podman|nerdctl save|export|load", Options: "-o|--output=write -i|--input=read", Operands: "text..."},
	{Names: "docker|podman|nerdctl ps|images|logs|inspect|version|info|top|stats|history", Operands: "text...", Traits: Pure},
	{Names: "docker|podman|nerdctl container", Operands: "text..."},
	{Names: "docker|podman|nerdctl container exec", Options: containerExecOptions + "-i|-t|--interactive|--tty|--privileged", Operands: "text command", Traits: Remote},
	{Names: "docker|podman|nerdctl container run", Options: containerRunOptions, Operands: "text command", Traits: Remote},
	{Names: "docker|podman|nerdctl compose", Options: composeOptions, Operands: "text...", Traits: LocalOptions},
	{Names: "docker|podman|nerdctl compose exec|run", Options: containerRunOptions, Operands: "text command", Traits: Remote},
	{Names: "docker|podman|nerdctl compose cp", Operands: "read target", Traits: HostPaths | Recursive},
	{Names: "docker-compose|podman-compose", Options: composeOptions, Operands: "text...", Traits: LocalOptions | PartialOptions},
	{Names: "docker-compose|podman-compose exec|run", Options: containerRunOptions, Operands: "text command", Traits: Remote},
	{Names: "kubectl|oc", Options: kubectlOptions, Operands: "text...", Traits: PartialOptions},
	{Names: "kubectl|oc exec|run|debug", Options: "--image= --env= --restart= --pod-running-timeout= --target=", Operands: "text... command", Traits: Remote},
	{Names: "kubectl|oc cp", Operands: "read target", Traits: HostPaths | Recursive},
	{Names: "kubectl|oc logs", Options: "-f|--follow --tail= --since=", Operands: "text...", Traits: Pure},
	{Names: "kubectl|oc get|describe|top|version|explain", Operands: "text...", Traits: Pure},
	{Names: "lxc|incus|multipass", Operands: "text...", Traits: PartialOptions},
	{Names: "lxc|incus|multipass exec", Operands: "text command", Traits: Remote},
	{Names: "devcontainer", Options: "--workspace-folder= --config=read", Operands: "text...", Traits: Packaged | PartialOptions},
	{Names: "devcontainer exec", Operands: "command", Traits: Remote},
}
