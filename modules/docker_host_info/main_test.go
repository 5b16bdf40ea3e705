package main

import (
	"testing"

	"longshore.containers/moduleutil/moduletest"
)

func TestDocs(t *testing.T) { moduletest.CheckDocs[result](t, module) }
