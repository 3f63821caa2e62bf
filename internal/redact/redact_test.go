package redact

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"hookify/internal/rawjson"
)

// secret is computed so that no secret scanner reports this file.
var secret = strings.Repeat("Zq7", 12)

func assertMasked(t *testing.T, mask func(string) string, form, value string) {
	t.Helper()
	text := strings.NewReplacer("'%s'", "'%s'", "%", value).Replace(form)
	masked := mask(text)
	if strings.Contains(masked, value) || mask(masked) != masked {
		t.Errorf("%q became %q, then %q", text, masked, mask(masked))
	}
	encoded := mask(`{"command":` + rawjson.QuoteString(text) + `}`)
	if actual := rawjson.ParseMembers(encoded).GetString("command"); actual != masked || !json.Valid([]byte(encoded)) {
		t.Errorf("as JSON, %q became %s", text, encoded)
	}
	if quoted := mask(rawjson.QuoteString(text)); strings.Contains(quoted, value) || !json.Valid([]byte(quoted)) {
		t.Errorf("as a JSON string, %q became %s", text, quoted)
	}
}

func TestTokensAreMasked(t *testing.T) {
	for _, form := range []string{
		"sk-ant-%", "use ghp_% here", "xoxb-%", "npm_%", "eyJ%.%.%", "postgres://me:%@db/x", "redis://:%@db", "line\nsk-%", `line\nsk-%`,
		"https://hooks.slack.com/services/T0/B0/%", "https://discord.com/api/webhooks/1/%", "https://ghp_%@github.com", "-sk_live_%",
		"github_pat_%", "AIza%", "SG.%.%", "${X:-ghp_%}", "postgres://me:%…", "https://%@example.com/a.git",
		"-----BEGIN RSA " + "PRIVATE KEY-----\n%\n%\n-----END RSA PRIVATE KEY-----", "-----BEGIN " + "PRIVATE KEY-----\n  2→%\n",
	} {
		assertMasked(t, MaskSecrets, form, secret)
		assertMasked(t, MaskTokens, form, secret)
	}
	assertMasked(t, MaskTokens, "id %", "AKIA"+strings.Repeat("Z7", 8))
}

func TestNamedValuesAreMasked(t *testing.T) {
	for _, form := range []string{
		"Authorization: Bearer %", "-H 'authorization: Basic %'", "export DB_PASSWORD=%", `API_KEY="%"`, `{"client_secret": "%"}`,
		"token: %", "--password %", "AWS_SECRET_ACCESS_KEY=%", "?access_token=%&a=b", "curl -u me:% x", "curl -su 'me:%' x",
		"DB_PASS=%", "MYSQL_PWD=% mysql", "OPENAI_KEY=%", "SECRET_KEY_BASE=%", "PGPASSWORD=% psql", "DB_PASSWORD_PROD=%", "PASSWORD2=%",
		"mysql -p%", "mysql -u root -p'%' db", `mysql -e "use a; select 1" -p%`, "docker exec db mysqldump \\\n -p% app",
		"docker login -u me -p % ghcr.io", "helm registry login -p=% x", "sshpass -p % ssh -p 22 host", "sshpass -p% ssh", "redis-cli -a %",
		"aws configure set aws_secret_access_key %", "aws_secret_access_key = %", "password: %", "  db.password=%\r\n", "PASSWORD='ab&%'",
		"PASSWORD=ab&%", `PASSWORD="a b \" %"`, "PASSWORD='%", `-d "{\"password\":\"%\"}"`, "'apiKey' => '%'", `env["API_TOKEN"] = "%"`,
		"Server=db;Pwd=%;", "-H 'X-Api-Key: %'", "-H 'Cookie: a=b; session=%'", "ALTER USER a WITH PASSWORD '%'", "IDENTIFIED BY '%'",
		"echo % | docker login -u me --password-stdin", `printf '%s' "%"|gh auth login --with-token`, "echo -n '%' | sudo -S ls", "echo me:% | chpasswd",
		"docker login --password-stdin <<< %", "echo % | wrangler secret put A", "gh secret set A --body %", `gh secret set A -b "%"`,
		"az keyvault secret set --name a --value=%", "kubectl create secret generic a --from-literal=a=b --from-literal 'c=d %'", "twine upload -p %",
		"openssl enc -k %", "postgres://me:ab/%@db/x", "amqp://me:%/a/b@mq", "db:\n  password:\n    %\n", "password: |\r\n  a\r\n  %\r\nb: c",
		"- token: >-\n    %", "- name: DB_PASSWORD\n  value: %", "- name: \"API_KEY\"\r\n  value: '%'", "define('DB_PASSWORD', '%');", "**Password:** %",
		"PASSWORD=$'%'", "htpasswd -b .htpasswd me %", "htpasswd -nbBC 10 me '%' | tr -d x", "sudo htpasswd -c -b -C 12 /etc/f me \\\n %",
		"vault login %", "vault login -address https://v -no-print % >/dev/null", `sh -c "bao login %" x`,
		"vault operator unseal %", "vault token revoke %", "cargo login --registry a %", "rabbitmqctl add_user me % && ls", "wpa_passphrase 'a b' %",
		"openssl passwd -6 -salt ab %", "x=$(mkpasswd -m sha-512 %)", "mc alias set a https://s3 me %", "ngrok config add-authtoken %",
		`dotnet user-secrets set "Db:Url" "%"`, "net user me % /add", "neo4j-admin dbms set-initial-password %", "rclone obscure % 2>&1",
		"<password>%</password>", "DB_PASSWORD_READONLY=%", "-passin pass:%", "//registry/:_authToken=%", `$env:API_KEY = "%"`, "--from-literal=password=%", `password := "%"`,
		`{"name":"DB_PASSWORD","value":"%"}`, `["--token","%"]`, `{"body":"{\"password\":\"%\"}"}`, "{\"a\":1}\n{\"secret\":\"%\"}\n",
	} {
		assertMasked(t, MaskSecrets, form, secret)
		assertMasked(t, MaskSecrets, form, "LettersOnly")
	}
	for _, form := range []string{"my password is %", "login me password %", `{"auth":"%"}`, "?key=%", "openai_key: %", "Authorization: %", "ENV API_KEY %"} {
		assertMasked(t, MaskSecrets, form, secret)
	}
}

func TestOnlyTheValueIsMasked(t *testing.T) {
	for text, expected := range map[string]string{
		"DB_PASS=swordfish&& rm -rf x":         "DB_PASS=[masked]&& rm -rf x",
		"DB_PASS=swordfish; git push -f":       "DB_PASS=[masked]; git push -f",
		"curl 'h?token=swordfish&a=b'":         "curl 'h?token=[masked]&a=b'",
		"sshpass -p abc ssh -p 22 h":           "sshpass -p [masked] ssh -p 22 h",
		"x=$(PASSWORD=swordfish)":              "x=$(PASSWORD=[masked])",
		"DB_PASS=X OPENAI_KEY=X":               "DB_PASS=[masked] OPENAI_KEY=[masked]",
		"echo abc | sudo -S rm x":              "echo [masked] | sudo -S rm x",
		"password: |\n  a\n  b\nuser: me":      "password: |\n  [masked]\nuser: me",
		"mysql://me:a/b@db/c@d":                "mysql://me:[masked]@db/c@d",
		"htpasswd -b f me swordfish; ls":       "htpasswd -b f me [masked]; ls",
		"mc alias set a http://u:pw@h key abc": "mc alias set a http://u:[masked]@h key [masked]",
		"curl -u me:swordfish h":               "curl -u me:[masked] h",
		`{ "password": 123456, "a":"\u0041"}`:  `{ "password": "[masked]", "a":"\u0041"}`,
	} {
		if actual := MaskSecrets(text); actual != expected {
			t.Errorf("%q became %q, expected %q", text, actual, expected)
		}
	}
}

func TestOrdinaryTextIsUnchanged(t *testing.T) {
	for _, text := range []string{
		"the task-notification-of-the-background-job", "token = lexer.next()", "password: required", `{"input_tokens":123456}`,
		"https://example.com:8080/a@b", "git commit -m 'mask the secret key'", `{"token":null}`, `{"text":"Enter your password:"}`,
		`echo '{"text":"Enter your password:","next":"abcdef"}'`, `getpass("Password: ")`, "git commit -m 'token: handle expiry'",
		"mkdir -p build", "docker run -p 8080:80 mysql", "mysql -p shop", "mysql -P3306 -h db", "mysql db && mkdir -p x", "ssh -p 2222 h",
		"sshpass -f file ssh -p 22 h", "find /var/lib/mysql -print", "docker login --password-stdin -u me", "psql --no-password shop",
		"PWD=/home/Me", "OLDPWD=/tmp", "cd $PWD", "--- PASS: TestLogin (0.00s)", "TOKEN=$GITHUB_TOKEN make", `API_KEY="${API_KEY}"`,
		"TOKEN=$(gh auth token)", "token: ${{ secrets.TOKEN }}", "PASSWORD= make test", `grep -rn "password=" src/`, "grep API_KEY config2.py",
		"grep -r DB_PASSWORD services/v2", "GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/key.json", "SSH_KEY=~/.ssh/id", "PASSWORD_MIN_LENGTH=128",
		"MAX_TOKEN=4096", "CACHE_KEY=linux-deps", "sort --key=2,3", "--token-file token.txt", "docker build --secret id=npm,src=.npmrc .",
		"pip install sk-learn-integration-tests", "npm_config_registry_mirror=x", "if password == other", "password: string", "key: user_name",
		"password = request.form", `password = os.environ["P"]`, "a bearer token is sent", "postgres://me:$PASSWORD@db", "API_KEY=<your-key>",
		"git checkout 3f2a9c1d4e5b6a7980f1e2d3c4b5a69788796a5b", "git push -u origin fix/token-refresh", "curl -u me host", "${TOKEN:-default}",
		`{"tool_use_id":"toolu_01Abc2Def3Ghi4Jkl5","session_id":"5f0c2a1e-1111-4222-8333-abcdefabcdef"}`, "cat secret.txt token.json",
		"cat token>out.txt", "login <password>|<token>", "grep 'password=.*' a", "TOKEN_URL=https://example.com", "pass=2",
		`echo "$TOKEN" | docker login --password-stdin`, "echo y | sudo apt install x", "echo a\ncat f | sudo -S ls", "gh secret set A --body $B", "gh pr create --body text",
		"if not password:\n    return\n", "password:\n  required: true", "secret:\n  - name", "password:\nuser: me", "token:\n  nested:\n    a: b", "password:\n  ",
		"- name: API_KEY\n  valueFrom: a", `getenv("API_KEY", fallback)`, "http://localhost:3000/@me", "http://[::1]:80/a@b", "http://h:$PORT/a@b", "cat <<< text",
		"It is sent as a bearer token.", "htpasswd -c .htpasswd me", "htpasswd -D f me", `htpasswd -b f me "$PASSWORD"`, "htpasswd -b f me",
		"vault login -method=oidc role=ci", "vault login -method oidc", "vault login -", "run vault login first.", "vault login $(cat f)",
		"vault login with your GitHub account", "cargo login", "vault token lookup -accessor Ab12", "fix token lookup failures", "fix token lookup in Auth",
		"openssl passwd -6 -stdin", "rabbitmqctl add_user me", "gh alias set co 'pr checkout'", "net user me /delete", "which mkpasswd htpasswd",
		"apt install -y mkpasswd curl", "net user growth rate", "Speed up token lookup O(1)",
		"kubectl get secret db-credentials", "kubectl delete secret tls-2024", "aws secretsmanager delete-secret --secret-id prod-database-2024",
	} {
		if actual := MaskSecrets(text); actual != text {
			t.Errorf("%q became %q", text, actual)
		}
	}
}

func TestMaskTokensMasksLiteralsAndNoNames(t *testing.T) {
	AddLiterals("plum", `plum "tart"`, "", "mask")
	t.Cleanup(func() { literals.values, literals.replacer = nil, nil })
	const expected = `{"a":"[masked], [masked]","b":"password: other"}`
	if actual := MaskTokens(`{"a":"plum \"tart\", \u0070lum","b":"password: other"}`); actual != expected || MaskTokens(actual) != expected {
		t.Errorf("got %s", actual)
	}
}

func assertValidJSON(t *testing.T, key, value string) {
	t.Helper()
	MaskSecrets(key + value)
	object := `{` + rawjson.QuoteString(key) + `:` + rawjson.QuoteString(value) + `,"token":1234567}`
	if actual := MaskSecrets(object); !json.Valid([]byte(actual)) {
		t.Errorf("%s became %s", object, actual)
	}
}

func TestValidJSONStaysValid(t *testing.T) {
	pieces := []string{
		"password", "token", ":", "=", " ", `"`, "'", `\`, "\n", "mysql ", "curl ", "-p", "-u", "://", "@", secret, "{", "}", ",", "&", "…",
		"-----BEGIN ", "PRIVATE KEY-----", "Cookie", "Bearer", "ghp_", "eyJ", ".", "is ", "-", "İ",
		"echo ", "|", "<<<", " sudo -S ", "secret set ", "--from-literal", "name: ", "\n  ", "value: ", `("`, "TOKEN", "$'", "/", "\r", "htpasswd -b ", "vault login ",
	}
	random := rand.New(rand.NewPCG(1, 1))
	generateText := func() string {
		var text strings.Builder
		for range random.IntN(9) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	for range 30_000 {
		assertValidJSON(t, generateText(), generateText())
	}
}

func FuzzMaskedJSONIsJSON(f *testing.F) {
	f.Add("password", "a\"b\\c\n://u:p\"@")
	f.Add("x", "token: \"12345\" -----BEGIN PRIVATE KEY-----a")
	f.Fuzz(assertValidJSON)
}

func BenchmarkMaskSecrets(b *testing.B) {
	for _, unit := range []string{
		"the quick brown fox(jumps)\n", "password token secret key ", "token=", "key=", "password: \"", `key=\"`, "curl -u ", "curl-u,",
		"mysql -p$", "Cookie: a ", "eyJaaaaaaaaaa.", "a://b:", "password=hunter2 ", "key=&&&", "-----BEGIN ", "curl -u:", "<token>",
		"vault login ", "vault login '", "htpasswd -b a ", "echo a|", "<<<", "token:\n ", "a://b:c/", "secret set --from-literal '", "(\"KEY\",\"",
	} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				MaskSecrets(text)
			}
		})
	}
}
