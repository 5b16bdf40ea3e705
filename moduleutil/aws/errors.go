package aws

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	smithy "github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"longshore.containers/moduleutil/wait"
)

// Is reports whether err is AWS's error of that code and, if any fragments are
// given, has one of them in its message.
func Is(err error, code string, fragments ...string) bool {
	var refusal smithy.APIError
	if !errors.As(err, &refusal) || refusal.ErrorCode() != code {
		return false
	}
	return len(fragments) == 0 || slices.ContainsFunc(fragments, func(fragment string) bool {
		return strings.Contains(strings.ToLower(refusal.ErrorMessage()), strings.ToLower(fragment))
	})
}

// A brokenReplyError is a success status with a body that cannot be used.
type brokenReplyError struct{ cause error }

func (e brokenReplyError) Error() string { return "reading the reply: " + e.cause.Error() }
func (e brokenReplyError) Unwrap() error { return e.cause }

type explainedError struct {
	message string
	cause   error
}

func (e explainedError) Error() string { return e.message }
func (e explainedError) Unwrap() error { return e.cause }

// explain cuts the SDK's layers of wording down to the cause. It marks a failure that is likely to pass, so that a wait looks again.
func explain(err error) error {
	var (
		refusal   smithy.APIError
		response  *smithyhttp.ResponseError
		unsent    *smithyhttp.RequestSendError
		operation *smithy.OperationError
		exhausted *retry.MaxAttemptsError
	)
	message := err.Error()
	switch {
	case errors.As(err, &refusal) && refusal.ErrorCode() != "UnknownError":
		message = refusal.ErrorCode() + ": " + refusal.ErrorMessage()
	case errors.As(err, &unsent):
		message = unsent.Err.Error()
	case errors.As(err, &response) && response.HTTPStatusCode() >= 300:
		message = "the server answered HTTP " + response.Response.Status
	case errors.As(err, &response):
		message = response.Err.Error()
	case errors.As(err, &operation):
		message = operation.Err.Error()
	}
	if errors.As(err, &exhausted) {
		message += fmt.Sprintf(" (tried %d times)", exhausted.Attempt)
	}
	if isTransient(err) {
		return wait.Outage(explainedError{message, err})
	}
	return explainedError{message, err}
}

// IsDenied reports whether err says that the caller's role lacks the action.
func IsDenied(err error) bool {
	var response *smithyhttp.ResponseError
	isForbidden := errors.As(err, &response) && response.HTTPStatusCode() == http.StatusForbidden
	return isForbidden || Is(err, "AccessDeniedException") || Is(err, "ClientException", "not authorized")
}

// IsUnreachable reports whether a call got no answer at all.
func IsUnreachable(err error) bool { return errors.As(err, new(*smithyhttp.RequestSendError)) }
