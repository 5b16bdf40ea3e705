// Package awstest is a scripted AWS endpoint, for what moto cannot show:
// transitions, throttling, stale reads and refusals.
//
//	aws := awstest.Start(t)
//	aws.On("DescribeServices", awstest.Refuse("ThrottlingException", "Rate exceeded"), aws.YAML(`{services: []}`))
//	moduletest.Run(t, module, `{name: web, state: absent}`).WantOK()
//	aws.WantCalls("DescribeServices", "DescribeServices")
package awstest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/diff"
)

// Server answers each operation from its script, and fails the test on any other call.
// In a module's tests it also fails on a call that docs/aws.md does not list for the module.
type Server struct {
	URL string

	t       testing.TB
	mu      sync.Mutex
	scripts map[string][]http.HandlerFunc
	calls   []Call
	policy  policy
	// stock answers what is not scripted.
	stock map[string]http.HandlerFunc
}

// Call is a request that the server received.
type Call struct {
	moduletest.Document
	Operation string
	Header    http.Header
}

// Isolate hides the user's own AWS settings from the test, and keeps its calls on loopback.
func Isolate(t testing.TB) {
	t.Helper()
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "EC2_") || name == "REQUESTS_CA_BUNDLE" {
			t.Setenv(name, "") // This restores it afterwards.
			_ = os.Unsetenv(name)
		}
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	// Go never proxies loopback, so a proxy that cannot exist stops every other call.
	for name, value := range map[string]string{"HTTPS_PROXY": "127.0.0.1:0", "HTTP_PROXY": "127.0.0.1:0", "NO_PROXY": "localhost"} {
		t.Setenv(name, value)
	}
}

// Start serves on loopback until the test ends, and points the environment at the server.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, scripts: map[string][]http.HandlerFunc{}, policy: readPolicy(t)}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.URL = server.URL
	Isolate(t)
	t.Setenv("AWS_URL", s.URL)
	t.Setenv("AWS_REGION", "us-east-1")
	t.Setenv("AWS_ACCESS_KEY_ID", "AKIDEXAMPLE")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "not-a-real-secret")
	return s
}

// StartStocked is [Start] for an account that has whatever cluster, queue or revision a task names.
// Unless the test scripts those reads, they are answered so and left out of the calls.
func StartStocked(t testing.TB) *Server {
	t.Helper()
	s := Start(t)
	s.stock = map[string]http.HandlerFunc{
		"describeclusters":       s.YAML(`{clusters: [{status: ACTIVE}]}`),
		"describetaskdefinition": s.YAML(`{taskDefinition: {status: ACTIVE}}`),
		"describejobqueues":      s.YAML(`{jobQueues: [{state: ENABLED, status: VALID}]}`),
		"describejobdefinitions": s.YAML(`{jobDefinitions: [{status: ACTIVE}]}`),
	}
	return s
}

// On scripts the answers to an operation, in order. The last one repeats.
func (s *Server) On(operation string, answers ...http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts[operation] = answers
}

// YAML answers with a document, each later layer laid over those before it.
func (s *Server) YAML(layers ...string) http.HandlerFunc {
	s.t.Helper()
	merged := map[string]any{}
	for _, layer := range layers {
		merged = diff.Overlay(merged, moduletest.Parse(s.t, layer))
	}
	return JSON(merged)
}

// JSON answers with a value.
func JSON(value any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(value) }
}

// Raw answers with a status and a body as they are.
func Raw(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Refuse answers with one of AWS's errors.
func Refuse(code, message string) http.HandlerFunc {
	body, _ := json.Marshal(map[string]string{"__type": code, "message": message})
	return Raw(http.StatusBadRequest, string(body))
}

// HangUp closes the connection without an answer.
func HangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(strings.NewReader(string(body))) // An answer may depend on it.
	form, _ := url.ParseQuery(string(body))
	_, target, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	call := Call{moduletest.Document{T: s.t, JSON: string(body)}, cmp.Or(target, form.Get("Action"), restOperation(r), path.Base(r.URL.Path)), r.Header}
	if err := s.policy.check(r, call.Operation); err != nil {
		s.t.Error(err)
	}
	s.next(call)(w, r)
}

// restOperation names a call to EventBridge Scheduler or S3, whose paths do not.
func restOperation(r *http.Request) string {
	switch {
	case r.URL.Query().Has("list-type"):
		return "ListBucket"
	case r.URL.Path == "/schedules":
		return "ListSchedules"
	case strings.HasPrefix(r.URL.Path, "/schedule-groups/"):
		return "GetScheduleGroup"
	case !strings.HasPrefix(r.URL.Path, "/schedules/"):
		return ""
	}
	return map[string]string{"GET": "Get", "POST": "Create", "PUT": "Update", "DELETE": "Delete"}[r.Method] + "Schedule"
}

func (s *Server) next(call Call) http.HandlerFunc {
	s.mu.Lock()
	defer s.mu.Unlock()
	for operation, answers := range s.scripts {
		if strings.EqualFold(operation, call.Operation) { // REST paths are in lower case.
			call.Operation = operation
			s.calls = append(s.calls, call)
			s.scripts[operation] = answers[min(1, len(answers)-1):]
			return answers[0]
		}
	}
	if answer := s.stock[strings.ToLower(call.Operation)]; answer != nil {
		return answer
	}
	s.t.Errorf("unscripted call to %s: %s", call.Operation, call.JSON)
	return Refuse("UnscriptedCall", call.Operation)
}

// Calls returns the requests for one operation, in order.
func (s *Server) Calls(operation string) []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.calls), func(call Call) bool { return call.Operation != operation })
}

// Only returns the request for an operation that must have been called once.
func (s *Server) Only(operation string) Call {
	s.t.Helper()
	calls := s.Calls(operation)
	if len(calls) != 1 {
		s.t.Fatalf("%s was called %d times, want once", operation, len(calls))
	}
	return calls[0]
}

// WantCalls asserts every operation that was called, in order.
func (s *Server) WantCalls(want ...string) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	var got []string
	for _, call := range s.calls {
		got = append(got, call.Operation)
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("calls were %v, want %v", got, want)
	}
}
