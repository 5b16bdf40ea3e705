package resource

import (
	"fmt"
	"regexp"

	"longshore.containers/moduleutil/ansible"
)

// CheckSchedule fails if the task gives the option schedule in none of AWS's three forms. AWS checks the rest.
func CheckSchedule(task *ansible.Task, expression string) error {
	const forms = `^(cron\(\s*(\S+\s+){5}\S+\s*\)|rate\(\s*[1-9]\d*\s+(minute|hour|day)s?\s*\)|at\(\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?\))$`
	if !task.Given("schedule") || regexp.MustCompile(forms).MatchString(expression) {
		return nil
	}
	return fmt.Errorf("schedule %q must be like cron(0 3 * * ? *), which has six fields, rate(5 minutes) or at(2030-01-31T08:00:00)", expression)
}
