package data

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/moduletest"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

type configOptions struct {
	Data *string `arg:"data"`
	Options
}

func validateConfig(task *ansible.Task, opts *configOptions) error {
	return opts.Validate(task, swarmspec.Config, opts.Data)
}

var module = ansible.Module[configOptions]{Name: "docker_config", Validate: validateConfig, Plan: func(ctx context.Context, task *ansible.Task, opts configOptions) (*ansible.Plan, error) {
	result := &struct {
		ID *string `json:"id" failure:"keep"`
	}{}
	found := func(id *string, _ string) { result.ID = id }
	return Request{Options: opts.Options, Kind: swarmspec.Config, Found: found}.Plan(ctx, task, result)
}}

// model is a swarm that pauses every update to the content "bad". Its services use one config, also as their credential spec.
type model struct {
	mu       sync.Mutex
	t        *testing.T
	args     string
	configs  map[string]object
	services map[string]*swarm.Service
	index    uint64
	// writesLeft is how many more writes arrive before the module counts as killed.
	writesLeft int
}

const unlimited = 1000

func newModel(t *testing.T) *model {
	old := object{ID: "old", Spec: swarm.SecretSpec{Data: []byte("old")}}
	old.Spec.Name, old.Spec.Labels = "pw", map[string]string{plainLabel: digest(old.Spec.Data)}
	m := &model{t: t, configs: map[string]object{"old": old}, services: map[string]*swarm.Service{}}
	for _, name := range []string{"a", "b"} {
		service := &swarm.Service{ID: name}
		service.Spec.Name, service.Spec.Mode.Replicated = name, &swarm.ReplicatedService{Replicas: new(uint64(1))}
		service.Spec.TaskTemplate.ContainerSpec = &swarm.ContainerSpec{
			Configs:    []*swarm.ConfigReference{{ConfigID: "old", ConfigName: "pw"}},
			Privileges: &swarm.Privileges{CredentialSpec: &swarm.CredentialSpec{Config: "old"}},
		}
		m.services[name] = service
	}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.args = fmt.Sprintf("{name: pw, docker_host: %q}", server.URL)
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	w.Header().Set("Api-Version", "1.45")
	reply, refusal := m.answer(r)
	if refusal != "" {
		http.Error(w, refusal, http.StatusBadRequest)
		return
	}
	_ = json.NewEncoder(w).Encode(reply)
}

func (m *model) answer(r *http.Request) (reply any, refusal string) {
	if m.writesLeft == 0 {
		return nil, "killed"
	}
	if r.Method != http.MethodGet {
		m.writesLeft--
		m.index++
	}
	kind, rest, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/v1.45/"), "/")
	id := strings.TrimSuffix(rest, "/update")
	switch call := r.Method + " " + kind; {
	case call == "GET configs":
		return slices.Collect(maps.Values(m.configs)), ""
	case call == "POST configs":
		return m.create(r)
	case call == "DELETE configs":
		for _, service := range m.services {
			if m.usedBy(service) == id {
				return nil, "in use"
			}
		}
		delete(m.configs, id)
	case call == "GET services" && id == "":
		return []*swarm.Service{m.services["a"], m.services["b"]}, ""
	case call == "GET services":
		return m.services[id], ""
	case call == "GET tasks":
		return m.tasks(r.URL.Query().Get("filters")), ""
	case call == "POST services":
		service := m.services[id]
		service.PreviousSpec, service.Spec, service.UpdateStatus = new(service.Spec), swarm.ServiceSpec{}, nil
		_ = json.NewDecoder(r.Body).Decode(&service.Spec)
		service.Version.Index = m.index
		if string(m.configs[m.usedBy(service)].Spec.Data) == "bad" {
			service.UpdateStatus = &swarm.UpdateStatus{State: swarm.UpdateStatePaused}
		}
	}
	return nil, ""
}

// tasks gives a service one task, which fails with bad content.
func (m *model) tasks(filter string) (tasks []swarm.Task) {
	for id, service := range m.services {
		task := swarm.Task{ID: id + m.usedBy(service), ServiceID: id, Slot: 1, Spec: service.Spec.TaskTemplate}
		task.DesiredState, task.Status.State = swarm.TaskStateRunning, swarm.TaskStateRunning
		if service.UpdateStatus != nil {
			task.DesiredState, task.Status.State = swarm.TaskStateShutdown, swarm.TaskStateFailed
		}
		if strings.Contains(filter, `"`+id+`"`) {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

func (m *model) create(r *http.Request) (reply any, refusal string) {
	created := object{ID: fmt.Sprint("c", m.index)}
	created.Version.Index = m.index
	_ = json.NewDecoder(r.Body).Decode(&created.Spec)
	for _, other := range m.configs {
		if other.Spec.Name == created.Spec.Name {
			return nil, "name conflicts with an existing object"
		}
	}
	if created.Spec.Name == "pw" && string(created.Spec.Data) == "bad" {
		m.t.Error("content that no service came up with took the name")
	}
	m.configs[created.ID] = created
	return created, ""
}

func (m *model) usedBy(service *swarm.Service) string {
	container := service.Spec.TaskTemplate.ContainerSpec
	if container.Privileges.CredentialSpec.Config != container.Configs[0].ConfigID {
		m.t.Errorf("the credential spec of service %s was left behind", service.ID)
	}
	return container.Configs[0].ConfigID
}

func (m *model) run(data string, writes int) moduletest.Result {
	m.writesLeft = writes
	return moduletest.Run(m.t, module, m.args, "{data: "+data+"}")
}

// only returns the one config that is left, which every service must use.
func (m *model) only() (left object) {
	if len(m.configs) != 1 {
		m.t.Errorf("%d configs are left", len(m.configs))
	}
	for _, service := range m.services {
		left = m.configs[m.usedBy(service)]
		if left.ID == "" {
			m.t.Errorf("service %s uses a config that is gone", service.ID)
		}
	}
	return left
}

func TestRotationKilledAfterEveryWrite(t *testing.T) {
	for _, first := range []string{"good", "bad"} {
		for _, second := range []string{"good", "bad", "old", "other"} {
			for writes := 1; writes <= 11; writes++ {
				t.Run(fmt.Sprint(first, " ", writes, " ", second), func(t *testing.T) {
					m := newModel(t)
					m.run(first, writes)
					_, oldStands := m.configs["old"]
					rerun := m.run(second, unlimited)
					left := m.only()
					switch {
					case second != "bad":
						if rerun.Get("failed").Bool() || left.Spec.Name != "pw" || string(left.Spec.Data) != second {
							t.Errorf("%s holds %s after %s", left.Spec.Name, left.Spec.Data, rerun.JSON)
						}
						m.run(second, unlimited).WantOK()
					case oldStands:
						rerun.WantFailure("every service has the old content again").Want("id", "old")
						if left.ID != "old" {
							t.Errorf("the services use %s", left.Spec.Name)
						}
					default:
						rerun.WantFailure("every service has the old content again")
						if string(left.Spec.Data) != "good" {
							t.Errorf("the services have %s", left.Spec.Data)
						}
					}
				})
			}
		}
	}
}

func TestEveryFaultAtOnce(t *testing.T) {
	m := newModel(t)
	m.writesLeft = unlimited
	moduletest.Run(t, module, m.args, `{name: "p w", data: "", labels: {a: true}}`).WantFailure("3 faults", "is empty", "not a valid name", "put it in quotes")
}
