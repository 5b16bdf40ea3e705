package ecsecr

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"

	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
)

var (
	accessSameness    = diff.Rules{Defaults: map[string]any{"Version": "2008-10-17", "Statement.Sid": ""}, Sets: []string{"Statement"}}
	lifecycleSameness = diff.Rules{Sets: []string{"rules", "rules.selection.tagPrefixList", "rules.selection.tagPatternList"}}
	accountRoot       = regexp.MustCompile(`^arn:aws[a-z-]*:iam::(\d{12}):root$`)
)

func parsePolicy(text string) (document.Doc, error) {
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return nil, err
	}
	policy, _ := diff.Plain(value).(map[string]any)
	if len(policy) == 0 {
		return nil, errors.New("it must be a JSON object that is not empty")
	}
	return policy, nil
}

// accessMeaning returns one spelling for all the ways to write the same IAM policy.
func accessMeaning(policy document.Doc) map[string]any {
	policy = diff.Plain(policy).(map[string]any)
	policy["Statement"] = asList(policy["Statement"])
	for _, statement := range policy.Docs("Statement") {
		for key := range statement.Pick("Action", "NotAction", "Resource", "NotResource") {
			statement[key] = asSet(statement[key])
		}
		for key := range statement.Pick("Principal", "NotPrincipal") {
			if statement[key] == "*" {
				statement[key] = document.Doc{"AWS": "*"}
			}
			principals := statement.Doc(key)
			for kind, names := range principals {
				set := asSet(names)
				for i, name := range set {
					set[i] = accountRoot.ReplaceAllString(name, "$1")
				}
				principals[kind] = sortedOnce(set)
			}
		}
		for _, tests := range statement.Doc("Condition") {
			tests, _ := tests.(map[string]any)
			for key, values := range tests {
				tests[key] = asSet(values)
			}
		}
	}
	return accessSameness.Normalize(policy)
}

func asList(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

// asSet returns one value or many as strings, which is how IAM reads booleans and numbers.
func asSet(value any) []string {
	var set []string
	for _, item := range asList(value) {
		text, ok := item.(string)
		if !ok {
			text = pyvalue.JSON(item)
		}
		set = append(set, text)
	}
	return sortedOnce(set)
}

func sortedOnce(items []string) []string {
	slices.Sort(items)
	return slices.Compact(items)
}

// lifecycleMeaning does the same for a lifecycle policy, whose rules apply by priority and not by position.
func lifecycleMeaning(policy document.Doc) map[string]any {
	policy = diff.Plain(policy).(map[string]any)
	for _, rule := range policy.Docs("rules") {
		restoreNumber(rule, "rulePriority")
		restoreNumber(rule.Doc("selection"), "countNumber")
	}
	return lifecycleSameness.Normalize(policy)
}

// restoreNumber undoes a template's turning a number into a string.
func restoreNumber(object document.Doc, key string) {
	if number, err := strconv.Atoi(object.String(key)); err == nil {
		object[key] = number
	}
}
