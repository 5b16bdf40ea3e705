package applicationautoscalingpolicy

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestASignalLeavesNoTargetWithoutItsPolicy(t *testing.T) {
	aws := empty(t)
	ctx, interrupt := context.WithCancel(t.Context())
	aws.On("RegisterScalableTarget", func(w http.ResponseWriter, r *http.Request) {
		interrupt()
		awstest.JSON(map[string]any{})(w, r)
	})
	payload := Module.Run(ctx, func() (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(pyvalue.JSON(moduletest.Parse(t, cpu)))), nil
	})
	aws.Only("PutScalingPolicy")
	wantTargetKept(t, aws)
	if payload["changed"] != true {
		t.Errorf("got %s", payload)
	}
}
