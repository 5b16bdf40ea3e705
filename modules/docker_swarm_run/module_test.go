package dockerswarmrun

import (
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }
