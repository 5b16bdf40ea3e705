package ecsschedule

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
	"longshore.containers/moduleutil/aws/document"
)

// The schedule and the rule in these tests hold the variable TOKEN, with the value s3cret-value.
func TestNoFailureOrDiffShowsASecret(t *testing.T) {
	for name, task := range map[string]string{
		"an override":        `{overrides: {containerOverrides: [{name: web, environment: [{name: TOKEN, value: s3cret-new}]}]}}`,
		"a variable":         `{variables: {web: {TOKEN: s3cret-new}}}`,
		"a command":          `{command: [report, --password=s3cret-new, s3cret-value]}`,
		"a value with marks": `{overrides: {containerOverrides: [{name: web, environment: [{name: API_KEY, value: 'a "b" <c> & s3cret-new'}]}]}}`,
		"removed overrides":  `{overrides: {}}`,
		"a takeover":         `{from_rule: old, command: [report, s3cret-value]}`,
	} {
		t.Run(name, func(t *testing.T) {
			aws := start(t)
			if name != "a takeover" {
				aws.On("GetSchedule", aws.YAML(existing))
			}
			reviewed := moduletest.Run(t, Module, nightly, task, `{_ansible_check_mode: true, _ansible_diff: true}`).WantChanged()
			if shown := reviewed.Get("diff").Raw; shown == "" || strings.Contains(shown, "s3cret") {
				t.Errorf("the diff is %s", shown)
			}
			aws.On("ListClusters", denied)
			for _, write := range []string{"CreateSchedule", "UpdateSchedule"} {
				aws.On(write, quoteTheInput)
			}
			failed := moduletest.Run(t, Module, nightly, task, `{_ansible_diff: true}`).WantFailure("Invalid input")
			if strings.Contains(failed.JSON, "s3cret") {
				t.Error(failed.JSON)
			}
		})
	}
}

func quoteTheInput(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request document.Doc
	_ = json.Unmarshal(body, &request)
	awstest.Refuse("ValidationException", "Invalid input: "+request.String("Target.Input")+" in "+string(body))(w, r)
}
