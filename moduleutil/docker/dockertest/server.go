// Package dockertest is a scripted engine, for what a real one cannot be made to do.
package dockertest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
)

// Replies that are no reply.
const (
	Drop     = "drop"
	Truncate = "truncate"
)

// Server answers each request from a script.
type Server struct {
	// Args are the module arguments that point at the server.
	Args string

	t       *testing.T
	mu      sync.Mutex
	scripts map[string][]string
	bodies  map[string][]string
	records records
}

// New starts an engine that speaks an API version.
func New(t *testing.T, version string) *Server {
	s := &Server{t: t, scripts: map[string][]string{}, bodies: map[string][]string{}, records: records{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Api-Version", version)
		w.Header().Set("Connection", "close") // Or Go's client would itself repeat a dropped read.
		if r.URL.Path != "/_ping" {
			s.serve(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.Args = `{docker_host: "` + server.URL + `"}`
	return s
}

// On scripts the replies to a call such as "GET /services/web". Each is [Drop],
// [Truncate], or a status and then a YAML body or an error message. The last repeats.
func (s *Server) On(call string, replies ...string) { s.scripts[call] = replies }

// Sent returns the body of each request for a call.
func (s *Server) Sent(call string) (bodies []moduletest.Document) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, body := range s.bodies[call] {
		bodies = append(bodies, moduletest.Document{T: s.t, JSON: body})
	}
	return bodies
}

// WantCount asserts how often a call was made.
func (s *Server) WantCount(call string, want int) {
	s.t.Helper()
	if got := len(s.Sent(call)); got != want {
		s.t.Errorf("%s was called %d times, want %d", call, got, want)
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	_, path, _ := strings.Cut(r.URL.Path[1:], "/")
	call := r.Method + " /" + path
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	script := s.scripts[call]
	if s.records.serve(w, r, path, body) {
		return
	}
	if len(script) == 0 {
		s.t.Errorf("unexpected call %s", call)
		script = []string{"400 unexpected"}
	}
	reply := script[min(len(s.bodies[call]), len(script)-1)]
	s.bodies[call] = append(s.bodies[call], string(body))
	w.Header().Set("Content-Type", "application/json")
	switch reply {
	case Drop:
		panic(http.ErrAbortHandler)
	case Truncate:
		_, _ = io.WriteString(w, `{"ID": "a`)
		return
	}
	code, text, _ := strings.Cut(reply, " ")
	status, _ := strconv.Atoi(code)
	var content any = map[string]string{"message": text}
	if status < http.StatusBadRequest {
		content = moduletest.Parse(s.t, text)
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(content)
}
