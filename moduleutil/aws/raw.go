package aws

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	smithy "github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
)

// RawAPI is a service that is called without its SDK client, which would be too much to link for a few calls.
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
	writes bool
}

// ReadXML makes a reading call in the query protocol and decodes its reply.
func (s *Session) ReadXML(ctx context.Context, api RawAPI, action string, query url.Values, reply any) error {
	form := url.Values{"Action": {action}, "Version": {api.Version}}.Encode() + "&" + query.Encode()
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	return s.callRaw(ctx, rawCall{RawAPI: api, method: http.MethodPost, header: header, body: []byte(form), decode: xml.Unmarshal}, action, reply)
}

// ReadJSON makes a reading call in the JSON protocol and decodes its reply.
func (s *Session) ReadJSON(ctx context.Context, api RawAPI, action string, request document.Doc, reply any) error {
	call, err := jsonCall(api, action, request)
	if err != nil {
		return err
	}
	return s.callRaw(ctx, call, action, reply)
}

// WriteJSON is [Session.ReadJSON] for a writing call. It is retried, so it must be safe to repeat.
func (s *Session) WriteJSON(ctx context.Context, api RawAPI, action string, request document.Doc, reply any) error {
	call, err := jsonCall(api, action, request)
	if err != nil {
		return err
	}
	call.writes = true
	return s.callRaw(ctx, call, action, reply)
}

func jsonCall(api RawAPI, action string, request document.Doc) (rawCall, error) {
	body, err := json.Marshal(request)
	header := http.Header{"Content-Type": {"application/x-amz-json-1.1"}, "X-Amz-Target": {api.Version + "." + action}}
	return rawCall{RawAPI: api, method: http.MethodPost, header: header, body: body, decode: json.Unmarshal}, err
}

// ReadREST makes a GET in the REST JSON protocol and decodes its reply.
func (s *Session) ReadREST(ctx context.Context, api RawAPI, action, path string, query url.Values, reply any) error {
	return s.callRaw(ctx, restCall(api, http.MethodGet, path, query), action, reply)
}

// WriteREST makes a writing call in the REST JSON protocol. It is retried, so it needs a client token. request may be nil.
func (s *Session) WriteREST(ctx context.Context, api RawAPI, action, method, path string, query url.Values, request document.Doc, reply any) (err error) {
	call := restCall(api, method, path, query)
	call.writes = true
	if request != nil {
		call.header.Set("Content-Type", "application/json")
		if call.body, err = json.Marshal(request); err != nil {
			return err
		}
	}
	return s.callRaw(ctx, call, action, reply)
}

func restCall(api RawAPI, method, path string, query url.Values) rawCall {
	api.Endpoint = strings.TrimSuffix(strings.TrimSuffix(api.Endpoint, "/")+path+"?"+query.Encode(), "?")
	return rawCall{RawAPI: api, method: method, header: http.Header{}, decode: json.Unmarshal}
}

func (s *Session) callRaw(ctx context.Context, call rawCall, action string, reply any) error {
	try := func() error { return s.sendRaw(ctx, call, reply) }
	if call.writes {
		try = func() error { return s.sendRawWrite(ctx, call, action, reply) }
	}
	s.noteAction(call.Prefix + ":" + action)
	retryer := s.Config.Retryer()
	for attempt := 1; ; attempt++ {
		err := s.retries.try(ctx, try)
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

// sendRawWrite sees one try through a signal, as [guardAttempt] does for the SDK.
func (s *Session) sendRawWrite(ctx context.Context, call rawCall, action string, reply any) error {
	if err := ansible.PermitWrite(ctx, action); err != nil {
		return err
	}
	unbroken, cancel := ansible.WithGracePeriod(ctx)
	defer cancel()
	err := s.sendRaw(unbroken, call, reply)
	if err == nil || errors.As(err, new(brokenReplyError)) || ctx.Err() != nil && isUncertain(err) {
		ansible.Wrote(ctx)
	}
	return err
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
	if err == nil && (len(body) > 0 || !call.writes) { // Some writes answer with nothing.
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
