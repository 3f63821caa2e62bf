package redact

import "strings"

// A secretOperand describes a command whose last operand is a secret. The zero value describes none.
type secretOperand struct {
	count         int    // of the operands when the secret is among them
	valueOptions  string // the options that take a separate value, each between spaces
	isUnambiguous bool   // the words of the command do not occur in prose
	isHtpasswd    bool   // options form clusters, and -n omits the first operand
}

// getSecretOperand returns the description of the command that ends with the words previous and word.
func getSecretOperand(previous, word string) secretOperand {
	switch word {
	case "htpasswd", "mosquitto_passwd": //nolint:misspell // a program name
		return secretOperand{count: 3, valueOptions: " -C -r -H ", isHtpasswd: true}
	case "wpa_passphrase":
		return secretOperand{count: 2, isUnambiguous: true}
	case "mkpasswd":
		return secretOperand{count: 1, valueOptions: " -m -S -R --method --salt --rounds "}
	case "add-authtoken", "set-initial-password", "reset-admin-password":
		return secretOperand{count: 1, isUnambiguous: true}
	case "add_user", "change_password", "authenticate_user":
		if previous == "rabbitmqctl" {
			return secretOperand{count: 2, isUnambiguous: true}
		}
	case "login":
		if previous == "vault" || previous == "bao" || previous == "cargo" {
			return secretOperand{count: 1, valueOptions: " -method -address -namespace -path -field -format --registry "}
		}
	case "unseal", "unwrap", "obscure":
		if previous == "operator" || previous == "vault" || previous == "rclone" {
			return secretOperand{count: 1, valueOptions: " -address -field -format "}
		}
	case "token": // revoke|renew|lookup TOKEN
		if previous == "vault" || previous == "bao" {
			return secretOperand{count: 2, valueOptions: " -address -increment -format -accessor -policy -ttl -period -role "}
		}
	case "passwd":
		if previous == "openssl" {
			return secretOperand{count: 1, valueOptions: " -salt -in "}
		}
	case "set":
		switch previous {
		case "user-secrets": // dotnet
			return secretOperand{count: 2, valueOptions: " -p --project --id "}
		case "alias": // mc: NAME URL ACCESS_KEY SECRET_KEY
			return secretOperand{count: 4, valueOptions: " --api --path "}
		}
	case "user":
		if previous == "net" {
			return secretOperand{count: 2}
		}
	}
	return secretOperand{}
}

// maxArgumentCount bounds the arguments that are examined after each command name, which keeps the scan linear.
const maxArgumentCount = 12

// findIn returns the range of the secret among the arguments at text[index:], or an empty range.
func (o secretOperand) findIn(text string, index int) (start, end int) {
	var syntax valueSyntax
	operandCount, isOptionValue := 0, false
	isProse := !o.isUnambiguous // only lower-case words follow, as in "run vault login first"
	for range maxArgumentCount {
		index = skipBlanks(text, index)
		if strings.HasPrefix(text[index:], "\\\n") {
			index += 2
			continue
		}
		if index == len(text) || strings.IndexByte("\r\n;&|)<>#`", text[index]) >= 0 || strings.HasPrefix(text[index:], "2>") {
			break
		}
		wordStart, wordEnd, wordSyntax := findValue(text, index, attached, len(text))
		word := text[wordStart:wordEnd]
		isProse = isProse && wordSyntax != quoted && isLowerCaseWord(strings.TrimRight(word, ".,:?!"))
		switch {
		case isOptionValue:
			isOptionValue = false
		case wordSyntax != quoted && hasAnyPrefix(word, "-", "/add"):
			isOptionValue = strings.Contains(o.valueOptions, " "+word+" ") || o.isHtpasswd && strings.HasSuffix(word, "C")
			if o.isHtpasswd && strings.Contains(word, "n") {
				o.count = 2
			}
		default:
			operandCount++
			start, end, syntax = wordStart, wordEnd, wordSyntax
		}
		index = findAny(text, wordEnd, " \t\r\n;&|)<>`")
		if wordSyntax != quoted && hasAnyPrefix(text[wordEnd:], `"`, "'") && index == wordEnd+1 { // the quote around the command closes
			break
		}
	}
	if operandCount != o.count || start == end {
		return 0, 0
	}
	secret := text[start:end]
	isParameter := strings.Contains(strings.TrimRight(secret, "="), "=") && isLowerCaseWord(secret[:strings.IndexByte(secret, '=')]) // vault login role=ci
	if isProse || isParameter && o.count == 1 || isReference(secret, syntax) {
		return 0, 0
	}
	return start, end
}
