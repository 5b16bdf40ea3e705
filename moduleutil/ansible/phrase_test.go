package ansible_test

import (
	"errors"
	"fmt"
	"testing"

	"longshore.containers/moduleutil/ansible"
)

func TestAPhraseStandsOnceInAMessage(t *testing.T) {
	a, b := errors.New("a"), errors.New("b")
	phrased := func(err error) error { return ansible.WithPhrase(err, "Could not %s", "deploy") }
	for want, err := range map[string]error{
		"a (Could not deploy)":                                         phrased(phrased(a)),
		"doing: a (Could not deploy)":                                  phrased(fmt.Errorf("doing: %w", phrased(a))),
		"checking the task: 2 faults: (1) a (Could not deploy); (2) b": phrased(errors.Join(a, phrased(b), phrased(a))),
	} {
		if err.Error() != want || !errors.Is(err, a) {
			t.Errorf("got %q, want %q", err, want)
		}
	}
}
