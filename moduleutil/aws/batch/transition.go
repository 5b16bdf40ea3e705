package batch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/wait"
)

// A transition is the course of one write. Batch may answer with the old record
// for a while, so a status counts only once the write is known to have arrived.
type transition struct {
	// from is the record before the write.
	from document.Doc
	// shows reports whether a record has what was written. Nil means that there is nothing to show.
	shows func(document.Doc) bool
	// begun is whether Batch has been seen at work since the write.
	begun bool
}

func inTransition(record document.Doc) bool {
	return slices.Contains([]string{"CREATING", "UPDATING", "DELETING"}, record.String("status"))
}

func (t *transition) arrived(record document.Doc) bool {
	return t.begun || t.shows == nil || t.shows(record)
}

func (t *transition) valid(record document.Doc) (bool, error) {
	switch status := record.String("status"); {
	case status == "INVALID" && (t.arrived(record) || standing(record) != standing(t.from)), status == "DELETING", record == nil && t.begun:
		return false, errors.New("it is " + standing(record))
	default:
		return status == "VALID" && t.arrived(record), nil
	}
}

// atRest accepts INVALID, which is no obstacle to a deletion.
func (t *transition) atRest(record document.Doc) (bool, error) {
	return record == nil || !inTransition(record) && t.arrived(record), nil
}

func (t *transition) gone(record document.Doc) (bool, error) {
	if record.String("status") == "INVALID" && (t.begun || standing(record) != standing(t.from)) {
		return false, errors.New("it is " + standing(record))
	}
	return record == nil, nil
}

// standing is a record's status with Batch's reason for it.
func standing(record document.Doc) string {
	if record == nil {
		return "absent"
	}
	return strings.TrimSuffix(record.String("status")+": "+record.String("statusReason"), ": ")
}

func explainTimeout(err error, record document.Doc) error {
	switch {
	case !errors.Is(err, wait.ErrTimeout):
		return err
	case record.String("status") == "VALID":
		return fmt.Errorf("%w; Batch accepted the change but does not show it", err)
	}
	return fmt.Errorf("%w; it is still %s", err, standing(record))
}
