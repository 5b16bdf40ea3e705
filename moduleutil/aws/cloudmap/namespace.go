// Package cloudmap compares the namespaces that Service Connect uses.
package cloudmap

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/servicediscovery"
	"github.com/aws/aws-sdk-go-v2/service/servicediscovery/schemas"
	"github.com/aws/smithy-go/transport/http/protocol/awsjson"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

// SameNamespace asks Cloud Map when one side is a name and the other an ARN, which ends in an id.
// option is where the task gives its side.
func SameNamespace(ctx context.Context, session *aws.Session, option, a, b string) (bool, error) {
	if arn.IsARN(a) == arn.IsARN(b) || a == "" || b == "" {
		return a == b, nil
	}
	if arn.IsARN(b) {
		a, b = b, a
	}
	client := servicediscovery.NewFromConfig(session.Config, func(o *servicediscovery.Options) {
		o.Protocol = awsjson.New11(schemas.Route53AutoNaming_v20170314) // Cloud Map speaks JSON as well as the SDK's choice, CBOR.
		session.Adapt(&o.Protocol, &o.BaseEndpoint)
	})
	reply, err := aws.Call(ctx, client.GetNamespace, document.Doc{"Id": resource.ShortName(a)})
	if err != nil && !aws.Is(err, "NamespaceNotFound") {
		return false, fmt.Errorf("reading Cloud Map namespace %s (give %s as an ARN to avoid this): %w", a, option, err)
	}
	return reply.String("Namespace.Name") == b, nil
}
