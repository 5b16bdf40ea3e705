package ansible

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/diff"
)

// maxListed is how many faults or failures one message spells out.
const maxListed = 10

// combineResults makes the payload of a for_each from its items' own, which are masked already. One that is nil never started.
func combineResults(names []string, results []Payload, interruption error) Payload {
	payload := Payload{"changed": false}
	listed, news := make([]any, len(results)), map[string]any{}
	var failedNames, failures []string
	var diffs []any
	skipped := 0
	for i, result := range results {
		if result == nil {
			result = Payload{"changed": false, "skipped": true, "msg": "not started"}
			skipped++
		}
		payload["changed"] = payload["changed"] == true || result["changed"] == true
		if result.Failed() {
			failedNames, failures = append(failedNames, names[i]), append(failures, fmt.Sprintf("%s: %s", names[i], result["msg"]))
		}
		if shown, ok := result["diff"].(map[string]any); ok && result["changed"] == true {
			diffs = append(diffs, map[string]any{"before": shown["before"], "after": shown["after"], "before_header": names[i], "after_header": names[i]})
		}
		predicted, _ := result[predictionsKey].(map[string]any)
		maps.Copy(news, predicted)
		delete(result, predictionsKey)
		if result[hiddenResultKey] == true {
			delete(result, hiddenResultKey)
			payload[hiddenResultKey], result["_ansible_no_log"] = true, true
		}
		copyNotices(payload, result)
		listed[i] = map[string]any(result)
	}
	payload["results"] = listed
	if diffs != nil {
		payload["diff"] = diffs
	}
	if len(news) > 0 {
		payload[predictionsKey] = news
	}
	if failures != nil || skipped > 0 {
		payload["failed"], payload["msg"] = true, summary(len(results), skipped, failedNames, failures, interruption)
	}
	return payload
}

// copyNotices copies an item's warnings to where Ansible shows them, each once.
func copyNotices(payload, result Payload) {
	for _, key := range []string{"warnings", "deprecations"} {
		notices, _ := result[key].([]any)
		for _, notice := range notices {
			shown, _ := payload[key].([]any)
			if !slices.ContainsFunc(shown, func(other any) bool { return diff.Equal(other, notice) }) {
				payload[key] = append(shown, notice)
			}
		}
	}
}

func summary(total, skipped int, names, failures []string, interruption error) string {
	message := fmt.Sprintf("%d of %d items failed", len(failures), total)
	if skipped > 0 {
		message += fmt.Sprintf(", and %d did not start", skipped)
	}
	if interruption != nil {
		message += fmt.Sprintf(" (%v)", interruption)
	}
	if len(failures) > 0 {
		message += ": " + strings.Join(failures[:min(len(failures), maxListed)], "; ")
	}
	if len(names) > maxListed {
		message += "; and " + strings.Join(names[maxListed:], ", ")
	}
	return message
}

// refusals are the faults of a for_each's items. One that many share, as a fault of the task's own options is, is told once.
type refusals []refusal

type refusal struct {
	fault string
	items []string
}

func (r *refusals) add(fault string, items ...string) {
	if i := slices.IndexFunc(*r, func(known refusal) bool { return known.fault == fault }); i >= 0 {
		(*r)[i].items = append((*r)[i].items, items...)
		return
	}
	*r = append(*r, refusal{fault, items})
}

func (r refusals) String() string {
	var parts []string
	for _, each := range r {
		parts = append(parts, strings.TrimPrefix(listSome(each.items, ", ")+": "+each.fault, ": "))
	}
	return listSome(parts, "; ")
}

func listSome(parts []string, separator string) string {
	text := strings.Join(parts[:min(len(parts), maxListed)], separator)
	if more := len(parts) - maxListed; more > 0 {
		text += fmt.Sprintf("%sand %d more", separator, more)
	}
	return text
}
