// Package timing checks the options that say when a schedule runs. It is a package of its own
// so that only the modules with such options carry the table of time zones.
package timing

import (
	"fmt"
	"regexp"
	"time"
	_ "time/tzdata" // A target may have no time zones of its own.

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

// CheckZone fails if the task gives the option timezone, and it is no IANA time zone.
func CheckZone(task *ansible.Task, zone string) error {
	if !task.Given("timezone") {
		return nil
	}
	// Go has meanings of its own for the empty name and for Local.
	if _, err := time.LoadLocation(zone); err != nil || zone == "" || zone == "Local" {
		return fmt.Errorf("timezone %q must be the name of an IANA time zone, such as Europe/Paris or UTC", zone)
	}
	return nil
}
