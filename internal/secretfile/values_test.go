package secretfile

import (
	"slices"
	"testing"
)

func TestParseValues(t *testing.T) {
	for content, expected := range map[string][]string{
		"API_TOKEN=fixture-value\n":                                               {"fixture-value"},
		"\ufeffexport DB_PASS='ab&c #d e'\r\nOTHER=1\r\n":                         {"ab&c #d e"},
		"SECRET=\"a\\\"bcdefg\" # note\nKEY_2 = h4sh3dvalue # note":               {`a"bcdefg`, "h4sh3dvalue"},
		"# OLD_TOKEN=retired-value\n# a comment with password inside\n":           {"retired-value"},
		"STRIPE=hunter2hunter2\nPHRASE=correct-horse-battery\n":                   {"hunter2hunter2", "correct-horse-battery"},
		"DATABASE_URL=postgres://app:s3cr3tpw@db:5432/app\n":                      {"s3cr3tpw"},
		"HOOK=https://chat.example/T0123456789abcdefABCDEF\n":                     {"T0123456789abcdefABCDEF"},
		"[default]\naws_secret_access_key = abc/DEF+ghi\nregion = eu-central-1\n": {"abc/DEF+ghi"},
		"//registry.example/:_authToken=0123-abcd\n":                              {"0123-abcd"},
		"machine a.example login me password swordfish\n":                         {"swordfish"},
		"db:5432:app:me:swordfish\n":                                              {"swordfish"},
		"users:\n- name: admin-2024\n  user:\n    token: abcdef.ghijkl\n":         {"abcdef.ghijkl"},
		`{"auths":{"registry-1.example":{"auth":"bWU6c3dvcmRmaXNo"}}}`:            {"bWU6c3dvcmRmaXNo"},
		"-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0B\nc3dvcmRmaXNoMTIz==\n-----END PRIVATE KEY-----\n": {
			"MIIEvQIBADANBgkqhkiG9w0B", "c3dvcmRmaXNoMTIz==",
		},
		"NODE_ENV=development\nPORT=3000\nDEBUG=true\nAPP_NAME=my-shop-frontend-v2\nAPI_URL=https://api.example/v1\n": nil,
		"POSTGRES_PASSWORD=postgres\nOAUTH2_CLIENT_SECRET=\nKEY_FILE=/etc/app/key1.pem\nTOKEN=${OTHER_1}\n":           nil,
	} {
		if actual := parseValues(content); !slices.Equal(actual, expected) {
			t.Errorf("%q: got %q, expected %q", content, actual, expected)
		}
	}
}

func FuzzParseValues(f *testing.F) {
	f.Add("A_TOKEN=\"a\\nb=c\"\n{\"a\": [\"b\"]}\nx://a:b@c\npassword")
	f.Fuzz(func(t *testing.T, content string) {
		for _, value := range parseValues(content) {
			if len(value) < minValueLength {
				t.Errorf("the value %q is shorter than %d bytes", value, minValueLength)
			}
		}
	})
}
