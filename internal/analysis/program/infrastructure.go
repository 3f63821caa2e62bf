package program

const (
	postgresOptions = "-d|--dbname= -h|--host= -p|--port= -U|--username= --maintenance-db="
	mysqlOptions    = "-u|--user= -h|--host= -P|--port= -S|--socket= -D|--database= -p|--password?= --protocol= " +
		"--defaults-file=read --defaults-extra-file=read"
	mongoOptions = "-h|--host= --port= -u|--username= -p|--password= --authenticationDatabase= --uri="
)

// infrastructurePrograms describes database clients, migration tools, and infrastructure and cloud command lines.
var infrastructurePrograms = [...]Program{
	{
		Names: "psql|pgcli", Operands: "text...", Traits: ReadsQueries,
		Options: postgresOptions + " -c|--command=query -f|--file=read -o|--output=write -L|--log-file=write -v|--set|--variable= " +
			"-P|--pset= -F|--field-separator= -R|--record-separator= -T|--table-attr=",
	},
	{Names: "dropdb|createdb|dropuser", Options: postgresOptions + " -T|--template= -O|--owner= -E|--encoding=", Operands: "text..."},
	{Names: "pg_dump|pg_dumpall", Options: postgresOptions + " -f|--file=write -F|--format= -t|--table= -n|--schema= -j|--jobs=", Operands: "text..."},
	{Names: "pg_restore", Options: postgresOptions + " -f|--file=write -F|--format= -t|--table= -n|--schema= -j|--jobs= -L|--use-list=read", Operands: "read..."},
	{Names: "mysql|mariadb|mycli|mysqlsh", Options: mysqlOptions + " -e|--execute=query --init-command=query", Operands: "text...", Traits: ReadsQueries},
	{Names: "mysqladmin|mariadb-admin", Options: mysqlOptions, Operands: "text..."},
	{Names: "mysqldump|mariadb-dump", Options: mysqlOptions + " -r|--result-file=write -w|--where=", Operands: "text..."},
	{
		Names: "sqlite3|sqlite|duckdb", Operands: "read query...", Traits: WordOptions | ReadsQueries,
		Options: "-cmd|--cmd|-c|-s=query -init|--init|-f=read -separator= -newline= -nullvalue= -vfs=",
	},
	{Names: "sqlcmd", Options: "-Q|--query=query -q=query -i=read -o=write -S= -U= -P= -d= -v= -s= -h=", Operands: "text...", Traits: ReadsQueries},
	{Names: "sqlplus", Operands: "text...", Traits: WordOptions | ReadsQueries},
	{Names: "usql|snow|snowsql|trino|cqlsh", Options: "-c|--command|-q|--query|-e|--execute=query -f|--file=read -u= -p= -k= -d=", Operands: "text...", Traits: ReadsQueries},
	{Names: "clickhouse-client|clickhouse", Options: "-q|--query=query -h|--host= -u|--user= -d|--database= --password=", Operands: "text...", Traits: ReadsQueries},
	{Names: "cockroach", Options: "-e|--execute=query -f|--file=read --url= --host= -d|--database=", Operands: "text...", Traits: ReadsQueries},
	{Names: "heroku|railway", Options: "-a|--app= -c|--config=", Operands: "text...", Traits: PartialOptions},
	{Names: "heroku pg:psql|psql", Options: "-c|--command=query", Operands: "text...", Traits: ReadsQueries},
	{Names: "heroku run", Operands: "joined", Traits: Remote},
	{Names: "railway run", Operands: "command"},
	{Names: "mongosh|mongo", Options: mongoOptions + " --eval=query -f|--file=read", Traits: ReadsQueries},
	{Names: "mongorestore|mongoimport", Options: mongoOptions + " -d|--db= -c|--collection= --file=read"},
	{
		Names: "redis-cli|valkey-cli|keydb-cli", Operands: "query text...", Traits: OptionsFirst | ReadsQueries,
		Options: "-h= -p= -s= -a|--pass= --user= -u= -n= -r= -i= -d= -D= -t= --eval=read --rdb=write --pattern= --count= --cacert= --cert= --key= --sni=",
	},

	{Names: "prisma", Options: "--schema=read --config=read --name= --url= --file=read", Operands: "text...", Traits: Packaged | ReadsQueries},
	{Names: "drizzle-kit|knex|sequelize|sequelize-cli|typeorm|mikro-orm", Operands: "text...", Traits: Packaged | PartialOptions},
	{Names: "supabase|cdk|cdktf|serverless|sls|sam|sst|firebase", Operands: "text...", Traits: Packaged | PartialOptions},
	{Names: "wrangler", Options: "--command=query --file=read", Operands: "text...", Traits: Packaged | PartialOptions},
	{Names: "alembic", Options: "-c|--config=read -n|--name= -x= -m|--message=", Operands: "text...", Traits: Packaged},
	{Names: "django-admin|flask|rails|rake", Traits: Packaged | PartialOptions},
	{Names: "flyway|goose|migrate", Operands: "text...", Traits: WordOptions | PartialOptions},
	{Names: "liquibase|dbmate|diesel|sqlx|atlas", Operands: "text...", Traits: PartialOptions},

	{
		Names: "terraform|tofu|terragrunt", Operands: "text...", Traits: WordOptions,
		Options: "-chdir=directory -var|--var= -var-file|--var-file=read -target|--target= -replace= -out=write -state= -backend-config= " +
			"-lock-timeout= -parallelism= --working-dir|--terragrunt-working-dir=directory",
	},
	{Names: "pulumi", Options: "-C|--cwd=directory -s|--stack= -m|--message= -t|--target= -c|--config= --color= -v|--verbose=", Operands: "text..."},
	{
		Names: "helm|helmfile", Traits: PartialOptions,
		Options: "-n|--namespace= -f|--values|--file=read --kube-context= --kubeconfig= --set|--set-string= --version= --timeout= " +
			"-o|--output= -e|--environment= --dry-run?=",
	},
	{
		Names: "aws", Operands: "text...", Traits: PartialOptions,
		Options: "--profile= --region= --endpoint-url= --output= --query= --color= --ca-bundle= --cli-read-timeout= --cli-connect-timeout= " +
			"--exclude= --include= --name= --key= --bucket= --message= --description=",
	},
	{Names: "aws s3"},
	{Names: "aws s3 cp|sync", Operands: "read write"},
	{Names: "aws s3 mv", Operands: "edit write"},
	{
		Names: "gcloud", Operands: "text...", Traits: PartialOptions,
		Options: "--project= --account= --configuration= --format= --filter= --region= --zone= --location= --verbosity= --command= " +
			"--description= --message= --impersonate-service-account= --data-file=read",
	},
	{Names: "gcloud compute", Operands: "text..."},
	{Names: "gcloud compute ssh", Options: "--command=script", Operands: "text... joined", Traits: Remote},
	{Names: "gcloud storage"},
	{Names: "gcloud storage cp|rsync", Operands: "read... write"},
	{Names: "gsutil", Options: "-o= -h= -u= -i= -x=", Operands: "text..."},
	{Names: "gsutil cp|rsync", Operands: "read... write"},
	{Names: "bq", Options: "--project_id= --location= --format= --dataset_id=", Operands: "text...", Traits: PartialOptions},
	{Names: "bq query", Operands: "query...", Traits: ReadsQueries},
	{
		Names: "az", Operands: "text...", Traits: PartialOptions,
		Options: "-n|--name= -g|--resource-group= --subscription= -o|--output= --query= -l|--location= -m|--method= --title= --description=",
	},
}
