package awsutil

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// ConfiguredEndpoint returns the endpoint that the user chose for a service that has no SDK client here, or "".
func (s *Session) ConfiguredEndpoint(ctx context.Context, serviceID string) string {
	type perService interface {
		GetServiceBaseEndpoint(context.Context, string) (string, bool, error)
	}
	configured := s.Config.BaseEndpoint
	for _, source := range s.Config.ConfigSources {
		if source, ok := source.(perService); ok {
			if endpoint, found, _ := source.GetServiceBaseEndpoint(ctx, serviceID); found {
				configured = &endpoint
				break
			}
		}
	}
	return aws.ToString(s.endpointOr(configured))
}

// DescribeEC2 makes a reading call to EC2 and decodes its XML reply.
// The SDK's EC2 client is too large to link for two look-ups.
func (s *Session) DescribeEC2(ctx context.Context, endpoint, action string, query url.Values, reply any) error {
	s.noteAction("ec2:" + action)
	form := url.Values{"Action": {action}, "Version": {"2016-11-15"}}.Encode() + "&" + query.Encode()
	retryer := s.Config.Retryer()
	for attempt := 1; ; attempt++ {
		err := s.postEC2(ctx, endpoint, form, reply)
		if err == nil {
			return nil
		}
		if attempt >= retryer.MaxAttempts() || !retryer.IsErrorRetryable(err) {
			return explain(err)
		}
		if _, err := retryer.RetryDelay(attempt, err); err != nil { // Our retryer does the sleeping.
			return explain(err)
		}
	}
}

func (s *Session) postEC2(ctx context.Context, endpoint, form string, reply any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, strings.NewReader(form))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	keys, err := s.Config.Credentials.Retrieve(ctx)
	if err != nil {
		return err
	}
	sum := sha256.Sum256([]byte(form))
	if err := v4.NewSigner().SignHTTP(ctx, keys, request, hex.EncodeToString(sum[:]), "ec2", s.Config.Region, time.Now()); err != nil {
		return err
	}
	response, err := s.Config.HTTPClient.Do(request)
	if err != nil {
		return &smithyhttp.RequestSendError{Err: err}
	}
	defer response.Body.Close()
	body := xml.NewDecoder(io.LimitReader(response.Body, maxReplyBytes))
	if response.StatusCode == http.StatusOK {
		if err := body.Decode(reply); err != nil {
			return brokenReplyError{err}
		}
		return nil
	}
	refusal := struct {
		Code    string `xml:"Errors>Error>Code"`
		Message string `xml:"Errors>Error>Message"`
	}{Code: "UnknownError"}
	_ = body.Decode(&refusal) // A proxy's error page has only its status to offer.
	return &smithyhttp.ResponseError{
		Response: &smithyhttp.Response{Response: response},
		Err:      &smithy.GenericAPIError{Code: refusal.Code, Message: refusal.Message},
	}
}
