package aws

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"encoding/xml"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	smithy "github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"longshore.containers/moduleutil/aws/document"
)

// RawAPI is a service that is read without its SDK client, which would be too much to link for one look-up.
type RawAPI struct {
	// Prefix is that of its IAM actions, and Region the one that requests are signed for.
	Prefix, Endpoint, Region string
	// Version is the API's date if it speaks XML, and the prefix of X-Amz-Target if it speaks JSON.
	Version string
	// Patience, if set, is for a host that the task can do without: a try lasts no longer, and one that gets no answer is repeated only once.
	Patience time.Duration
}

type rawCall struct {
	RawAPI
	method string
	header http.Header
	body   []byte
	decode func([]byte, any) error
}

// ReadXML makes a reading call in the query protocol and decodes its reply.
func (s *Session) ReadXML(ctx context.Context, api RawAPI, action string, query url.Values, reply any) error {
	form := url.Values{"Action": {action}, "Version": {api.Version}}.Encode() + "&" + query.Encode()
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	return s.readRaw(ctx, rawCall{api, http.MethodPost, header, []byte(form), xml.Unmarshal}, action, reply)
}

// ReadJSON makes a reading call in the JSON protocol and decodes its reply.
func (s *Session) ReadJSON(ctx context.Context, api RawAPI, action string, request document.Doc, reply any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	header := http.Header{"Content-Type": {"application/x-amz-json-1.1"}, "X-Amz-Target": {api.Version + "." + action}}
	return s.readRaw(ctx, rawCall{api, http.MethodPost, header, body, json.Unmarshal}, action, reply)
}

// ReadREST makes a GET in the REST JSON protocol and decodes its reply.
func (s *Session) ReadREST(ctx context.Context, api RawAPI, action, path string, query url.Values, reply any) error {
	api.Endpoint = strings.TrimSuffix(api.Endpoint, "/") + path + "?" + query.Encode()
	return s.readRaw(ctx, rawCall{api, http.MethodGet, http.Header{}, nil, json.Unmarshal}, action, reply)
}

func (s *Session) readRaw(ctx context.Context, call rawCall, action string, reply any) error {
	s.noteAction(call.Prefix + ":" + action)
	retryer := s.Config.Retryer()
	for attempt := 1; ; attempt++ {
		err := s.retries.try(ctx, func() error { return s.sendRaw(ctx, call, reply) })
		if err == nil {
			return nil
		}
		if attempt >= retryer.MaxAttempts() || !retryer.IsErrorRetryable(err) || call.Patience > 0 && attempt > 1 && IsUnreachable(err) {
			return explain(err)
		}
		if _, err := retryer.RetryDelay(attempt, err); err != nil { // Our retryer does the sleeping.
			return explain(err)
		}
	}
}

func (s *Session) sendRaw(ctx context.Context, call rawCall, reply any) error {
	if call.Patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, call.Patience)
		defer cancel()
	}
	request, err := http.NewRequestWithContext(ctx, call.method, call.Endpoint, bytes.NewReader(call.body))
	if err != nil {
		return err
	}
	request.Header = call.header.Clone()
	keys, err := s.Config.Credentials.Retrieve(ctx)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(call.body)
	if err := v4.NewSigner().SignHTTP(ctx, keys, request, hex.EncodeToString(sum[:]), call.Prefix, call.Region, time.Now()); err != nil {
		return err
	}
	response, err := s.Config.HTTPClient.Do(request)
	if err != nil {
		return &smithyhttp.RequestSendError{Err: err}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if response.StatusCode != http.StatusOK {
		return &smithyhttp.ResponseError{Response: &smithyhttp.Response{Response: response}, Err: call.refusal(response.Header, body)}
	}
	if err == nil {
		err = call.decode(body, reply)
	}
	if err != nil {
		return brokenReplyError{err}
	}
	return nil
}

func (c rawCall) refusal(header http.Header, body []byte) error {
	var said struct {
		Code       string `xml:"Error>Code" json:"__type"`
		Message    string `xml:"Error>Message" json:"message"`
		EC2Code    string `xml:"Errors>Error>Code"`
		EC2Message string `xml:"Errors>Error>Message"`
		S3Code     string `xml:"Code" json:"-"`
		S3Message  string `xml:"Message" json:"-"`
	}
	_ = c.decode(body, &said) // A proxy's error page has only its status to offer.
	inHeader, _, _ := strings.Cut(header.Get("X-Amzn-Errortype"), ":")
	code := cmp.Or(said.Code, said.EC2Code, said.S3Code, inHeader, "UnknownError")
	return &smithy.GenericAPIError{Code: code[strings.LastIndex(code, "#")+1:], Message: cmp.Or(said.Message, said.EC2Message, said.S3Message)}
}
