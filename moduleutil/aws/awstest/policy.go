package awstest

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// policy is a module's row in the manual's table of IAM actions. The zero value allows everything.
type policy struct{ module, row string }

// readPolicy returns the policy of the module in whose folder the test runs.
func readPolicy(t testing.TB) policy {
	t.Helper()
	folder, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	if filepath.Base(filepath.Dir(folder)) != "modules" {
		return policy{}
	}
	manual, err := os.ReadFile("../../docs/aws.md")
	if err != nil {
		t.Fatal(err)
	}
	return policyIn(string(manual), filepath.Base(folder))
}

func policyIn(manual, module string) policy {
	_, section, _ := strings.Cut(manual, "### Actions by module")
	section, _, _ = strings.Cut(section, "\n#")
	_, row, _ := strings.Cut(section, "\n| `"+module+"` |")
	row, _, _ = strings.Cut(row, "\n")
	return policy{module, row}
}

// signedFor finds the service in a signature's scope, which is also the prefix of its IAM actions.
var signedFor = regexp.MustCompile(`([\w-]+)/aws4_request`)

// batchTagging names the calls of Batch that share one path.
var batchTagging = map[string]string{http.MethodGet: "ListTagsForResource", http.MethodPost: "TagResource", http.MethodDelete: "UntagResource"}

func (p policy) check(r *http.Request, operation string) error {
	if p.module == "" {
		return nil
	}
	scope := signedFor.FindStringSubmatch(r.Header.Get("Authorization"))
	if scope == nil {
		return fmt.Errorf("the call to %s is not signed", operation)
	}
	if strings.HasPrefix(r.URL.Path, "/v1/tags/") {
		operation = batchTagging[r.Method]
	}
	action := scope[1] + ":" + operation
	if !strings.Contains(strings.ToLower(p.row), "`"+strings.ToLower(action)+"`") { // REST paths are in lower case.
		return fmt.Errorf("docs/aws.md does not list %s for %s", action, p.module)
	}
	return nil
}
