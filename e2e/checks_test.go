package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"hookify/e2e/agent"
)

// generatorScript writes an unformatted billing/rate.go, at a path that no analysis of the command line can determine.
const generatorScript = `import sys
with open("billing/rate.go", "w") as file:
    file.write("package   billing\nconst Rate=%s\n" % sys.argv[1])
`

func TestAGeneratedFileIsFormattedAndItsTestsBlockTheStop(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		goEnv, err := exec.Command("go", "env", "GOROOT", "GOCACHE").Output()
		if err != nil {
			t.Fatal(err)
		}
		goRoot, goCache, _ := strings.Cut(strings.TrimSpace(string(goEnv)), "\n")
		p := newProject(t, client, files{
			"../bin/go":            "#!/bin/sh\nGOCACHE='" + goCache + "' GOPROXY=off exec '" + goRoot + "/bin/go' \"$@\"\n",
			"../bin/gofmt":         "#!/bin/sh\nexec '" + goRoot + "/bin/gofmt' \"$@\"\n",
			"go.mod":               "module shop\n",
			"generate.py":          generatorScript,
			"billing/rate_test.go": "package billing\n\nimport \"testing\"\n\nfunc TestRate(t *testing.T) {\n\tif Rate != 20 {\n\t\tt.Error(\"wrong rate\", Rate)\n\t}\n}\n",
			"auth/auth_test.go":    "package auth\n\nimport \"testing\"\n\nfunc TestAuth(t *testing.T) { t.Error(\"unaffected failure\") }\n",
		})
		p.runHookify("add", "format")
		p.runHookify("add", "tests-before-stop")
		p.installHookify()

		result := p.playTurns(
			agent.RunShell("python3 generate.py 19"), agent.RunShell("cp billing/rate.go formatted.txt"), agent.SayText("Done."),
			agent.SayText("Still done."),
			agent.RunShell("python3 generate.py 20"), agent.SayText("Fixed."))

		requireRequestCount(t, result.Requests, 6)
		p.assertFile("formatted.txt", "package billing\n\nconst Rate = 19\n")
		assertContains(t, result.GetNewText(3), "Tests affected by your changes fail", "wrong rate 19")
		assertContains(t, result.GetNewText(4), "wrong rate 19")
		assertNotContains(t, result.GetLastRequestText(), "unaffected failure")
		p.assertFile("billing/rate.go", "package billing\n\nconst Rate = 20\n")
	})
}
