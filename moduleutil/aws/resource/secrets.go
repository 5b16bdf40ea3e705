package resource

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
)

// NoteSecrets has the runner mask what definitions, in any spelling, may hold: variables, the options
// of a log driver and Batch's parameters, which count as variables, and a login that stands where the ARN of one is due.
func NoteSecrets(task *ansible.Task, documents ...any) {
	plain := diff.Plain(documents)
	task.NoteVariables(plain)
	noteSecrets(task, "", plain)
}

func noteSecrets(task *ansible.Task, key string, value any) {
	key = strings.ToLower(strings.ReplaceAll(key, "_", ""))
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			noteSecrets(task, key, item)
		}
	case map[string]any:
		if key == "logconfiguration" || key == "firelensconfiguration" {
			task.NoteVariables(map[string]any{"environment": value["options"]})
			hideHeaders(task, value["options"])
		}
		if key == "parameters" {
			task.NoteVariables(map[string]any{"environment": value})
		}
		for inner, item := range value {
			noteSecrets(task, inner, item)
		}
	case string:
		isReference := key == "credentialsparameter" || key == "valuefrom"
		if isReference && !arn.IsARN(value) && strings.ContainsAny(value, ":{ ") { // No secret's name has these.
			task.Hide(value)
		}
	}
}

// hideHeaders hides the HTTP headers among a log driver's options: that is where a token goes, whatever it is called.
func hideHeaders(task *ansible.Task, options any) {
	byName, _ := options.(map[string]any)
	for name, value := range byName {
		if text, isText := value.(string); isText && strings.HasPrefix(strings.ToLower(name), "header") && strings.Contains(text, " ") {
			task.Hide(text)
		}
	}
}
