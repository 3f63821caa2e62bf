package translate

import (
	"fmt"
	"testing"
)

func TestParsePatch(t *testing.T) {
	for patch, expected := range map[string]string{
		"*** Update File: a b\r\n@@ f\r\n c\r\n-x\r\n+y\r\n@@\r\n+z\r\n*** End of File": "[{update a b [x] [y z]}]",
		"*** Add File: a\n+*** Delete File: b\n  *** Delete File: c":                    "[{add a [] [*** Delete File: b]} {delete c [] []}]",
		"*** Update File: a\n *** Add File: b\n+x\n*** Add File: c\n+y":                 "[{update a [] [x]} {add b [] [x]} {add c [] [y]}]",
	} {
		if actual := fmt.Sprint(parsePatch(patch)); actual != expected {
			t.Errorf("%q gave %s, expected %s", patch, actual, expected)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add("*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y\n*** Delete File: c\n*** End Patch\n")
	f.Add("*** Move to: a\n *** Add File:\n")
	f.Fuzz(func(t *testing.T, patch string) {
		edits := parsePatch(patch + "\n*** Delete File: .env\n")
		if last := edits[len(edits)-1]; last.path != ".env" || last.action != deleteFile {
			t.Fatalf("%q hides the file that follows it: %v", patch, edits)
		}
	})
}
