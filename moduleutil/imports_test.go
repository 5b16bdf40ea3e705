package moduleutil

import (
	"os/exec"
	"strings"
	"testing"
)

// The linter sees only our own imports, and not what they bring along.
func TestNoBinaryLinksTelemetryOrGRPC(t *testing.T) {
	linked, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "../cmd/...").Output()
	if err != nil || !strings.Contains(string(linked), "moduleutil/docker/compose") {
		t.Fatalf("listing the binaries' packages: %v", err)
	}
	for name := range strings.FieldsSeq(string(linked)) {
		if strings.HasPrefix(name, "go.opentelemetry.io/") || strings.HasPrefix(name, "google.golang.org/grpc") {
			t.Fatalf("a binary links %s; `go mod why` tells through which import", name)
		}
	}
}
