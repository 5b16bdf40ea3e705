package aws

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	smithy "github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/tidwall/gjson"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
)

// maxReplyBytes is far above any page that AWS sends.
const maxReplyBytes = 64 << 20

// An exchange is one [Call], carried to the SDK's middleware in the context.
type exchange struct {
	request, reply document.Doc
	// once forbids retries that could repeat the call's effect.
	once bool
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange {
	call, _ := ctx.Value(exchangeKey{}).(*exchange)
	return call
}

// documentProtocol puts documents in the place of the SDK's structs. The SDK
// still resolves the endpoint, encodes, signs, retries and reads errors.
type documentProtocol struct {
	smithyhttp.ClientProtocol
	session *Session
}

func isWrite(operation string) bool {
	return !slices.ContainsFunc([]string{"Describe", "List", "Get", "BatchGet"},
		func(verb string) bool { return strings.HasPrefix(operation, verb) })
}

// iamPrefix returns the name that IAM policies use for the service being called.
func iamPrefix(ctx context.Context) string {
	switch service := strings.ToLower(middleware.GetServiceID(ctx)); service {
	case "cloudwatch logs":
		return "logs"
	case "application auto scaling":
		return "application-autoscaling"
	default:
		return service
	}
}

func (p documentProtocol) SerializeRequest(ctx context.Context, operation *smithy.OperationSchema, _ smithy.Serializable, out *smithyhttp.Request) error {
	name := operation.ID().Name
	call := exchangeOf(ctx)
	if call == nil {
		return fmt.Errorf("%s must be called through aws.Call", name)
	}
	if isWrite(name) {
		if err := ansible.PermitWrite(ctx, name); err != nil {
			return err
		}
	}
	request, err := document.Conform(operation.Input, "", call.request)
	if err != nil {
		return err
	}
	p.session.noteAction(iamPrefix(ctx) + ":" + name)
	return p.ClientProtocol.SerializeRequest(ctx, operation, document.Serializable(operation.Input, request), out)
}

func (p documentProtocol) DeserializeResponse(
	ctx context.Context, operation *smithy.OperationSchema, types *smithy.TypeRegistry, response *smithyhttp.Response, out smithy.Deserializable,
) error {
	if response.StatusCode < 200 || response.StatusCode > 299 {
		return p.ClientProtocol.DeserializeResponse(ctx, operation, types, response, out)
	}
	writes := isWrite(operation.ID().Name)
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	// ECS answers a launch that placed nothing with a success status.
	if writes && (!gjson.GetBytes(body, "failures.0").Exists() || gjson.GetBytes(body, "tasks.0").Exists()) {
		ansible.Wrote(ctx)
	}
	if err != nil {
		return brokenReplyError{err}
	}
	// Some writes answer with nothing. A read that did would look like "absent".
	if len(body) == 0 && writes {
		body = []byte("{}")
	}
	parsed := gjson.ParseBytes(body)
	if !gjson.ValidBytes(body) || !parsed.IsObject() {
		return brokenReplyError{errors.New("it is not a JSON object")}
	}
	exchangeOf(ctx).reply = document.Doc{}
	if operation.Output != nil { // Some operations return nothing.
		exchangeOf(ctx).reply = document.ReadShape(operation.Output, parsed).(map[string]any)
	}
	return nil
}

// carryDocuments fits the SDK's middleware to calls whose struct is only a placeholder.
func carryDocuments(stack *middleware.Stack) error {
	if _, ok := stack.Initialize.Get("OperationInputValidation"); ok {
		if _, err := stack.Initialize.Remove("OperationInputValidation"); err != nil {
			return err
		}
	}
	return stack.Deserialize.Add(middleware.DeserializeMiddlewareFunc("LongshoreSendOnce", guardAttempt), middleware.Before)
}
