package judge

// The recording is text. In testdata/looks-*.txt, a cell's name is followed by a line for each look:
//
//	state[/next] goal observation steady updated | run created status began up started finished | run ...
//
// The goal, the observation and the runs, less their times, are JSON objects in testdata/parts-*.txt. Each is there once,
// named by its hash, and refers to others as "@name". A time is the tenths of a second before the look, or "-" for none.

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/rollout"
)

const (
	tenth       = 100 * time.Millisecond
	largestFile = 400_000
	// mostDecimals of a tenth keep every nanosecond.
	mostDecimals = 8
)

var (
	reference = regexp.MustCompile(`"@[\w-]+"`)
	dockerID  = regexp.MustCompile(`\b([0-9a-f]{64}|[0-9a-z]{25})\b`)
)

// parts holds JSON objects by name.
type parts map[string]string

// add stores a value, and returns its name.
func (p parts) add(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	must(t, err)
	var object map[string]any
	must(t, json.Unmarshal(text, &object))
	return p.addObject(object, true).(string)[1:]
}

// addObject drops empty members, and returns a reference to the object unless that is short.
func (p parts) addObject(object map[string]any, always bool) any {
	for key, member := range object {
		if inner, isObject := member.(map[string]any); isObject {
			object[key] = p.addObject(inner, false)
		} else if member == nil || member == "" || member == false || member == "0001-01-01T00:00:00Z" {
			delete(object, key)
		}
	}
	text, _ := json.Marshal(object)
	if len(text) < 16 && !always {
		return object
	}
	sum := sha256.Sum256(text)
	hash := base64.RawURLEncoding.EncodeToString(sum[:])
	name := hash[:4]
	for p[name] != "" && p[name] != string(text) {
		name = hash[:len(name)+1]
	}
	p[name] = string(text)
	return "@" + name
}

func (p parts) expand(name string) string {
	return reference.ReplaceAllStringFunc(p[name], func(found string) string { return p.expand(found[2 : len(found)-1]) })
}

// pack returns a look's line. Its times are as coarse as they can be without changing the rule that decides.
func (p parts) pack(t *testing.T, l look, reader *unpacker) (line string) {
	t.Helper()
	goal, seen, nodes := l.Goal, l.Seen, map[string]string{"": ""}
	node := func(id string) string {
		if _, known := nodes[id]; !known {
			nodes[id] = "node" + strconv.Itoa(len(nodes))
		}
		return nodes[id]
	}
	var runs []string
	for _, r := range seen.Runs {
		runs = append(runs, p.add(t, bareRun(r, node(r.NodeID), seen.Service.JobStatus)))
	}
	bare := Observation{Service: bareService(seen.Service), Lingering: seen.Lingering, Nodes: map[string]swarm.Node{}}
	for _, id := range slices.Sorted(maps.Keys(seen.Nodes)) {
		was := seen.Nodes[id]
		bare.Nodes[node(id)] = swarm.Node{Spec: swarm.NodeSpec{Availability: was.Spec.Availability}, Status: swarm.NodeStatus{State: was.Status.State}}
	}
	if goal.After = 0; seen.Service.Version.Index <= l.Goal.After {
		goal.After = bare.Service.Version.Index
	}
	head := strings.TrimSuffix(string(l.State)+"/"+string(l.Next), "/") + " " + p.add(t, goal) + " " + p.add(t, bare)
	rule := Service(l.Goal, seen).Rule
	for decimals := range mostDecimals + 1 {
		line = head + ages(seen.Now, decimals, seen.Now.Add(-seen.Steady), seen.Service.UpdatedAt)
		for i, r := range seen.Runs {
			var started, finished time.Time
			if r.Container != nil {
				started, _ = time.Parse(time.RFC3339Nano, r.Container.State.StartedAt)
				finished, _ = time.Parse(time.RFC3339Nano, r.Container.State.FinishedAt)
			}
			line += " | " + runs[i] + ages(seen.Now, decimals, r.CreatedAt, r.Status.Timestamp, r.Began, r.Up, started, finished)
		}
		if packed := reader.look(line); Service(packed.Goal, packed.Seen).Rule == rule {
			break
		}
	}
	return line
}

func ages(at time.Time, decimals int, moments ...time.Time) (text string) {
	for _, moment := range moments {
		if scale := math.Pow10(decimals); moment.IsZero() {
			text += " -"
		} else {
			text += " " + strconv.FormatFloat(math.Floor(float64(at.Sub(moment))/float64(tenth)*scale)/scale, 'f', -1, 64)
		}
	}
	return strings.TrimRight(text, " -")
}

// bareService keeps what the judge reads. Of the previous spec, that is whether there is one.
func bareService(service swarm.Service) swarm.Service {
	bare := swarm.Service{Meta: swarm.Meta{Version: swarm.Version{Index: 1}}, Spec: service.Spec}
	if service.PreviousSpec != nil {
		bare.PreviousSpec = &swarm.ServiceSpec{}
	}
	if service.UpdateStatus != nil {
		bare.UpdateStatus = &swarm.UpdateStatus{State: service.UpdateStatus.State}
	}
	if service.JobStatus != nil {
		bare.JobStatus = &swarm.JobStatus{JobIteration: swarm.Version{Index: 1}}
	}
	return bare
}

func bareRun(r Run, node string, job *swarm.JobStatus) Run {
	bare := Run{Before: r.Before, Excused: r.Excused, Answer: r.Answer}
	bare.Task = swarm.Task{Spec: r.Spec, Slot: r.Slot, NodeID: node, DesiredState: r.DesiredState}
	bare.Status = swarm.TaskStatus{State: r.Status.State, Err: dockerID.ReplaceAllString(r.Status.Err, "id")}
	if status := r.Status.ContainerStatus; status != nil {
		bare.Status.ContainerStatus = &swarm.ContainerStatus{ContainerID: dockerID.ReplaceAllString(status.ContainerID, "id"), ExitCode: status.ExitCode}
	}
	if r.JobIteration != nil {
		if bare.JobIteration = new(swarm.Version); job != nil && *r.JobIteration == job.JobIteration {
			bare.JobIteration.Index = 1
		}
	}
	if r.Container == nil {
		return bare
	}
	state := r.Container.State
	bare.Container = &Inspection{State: container.State{Running: state.Running, OOMKilled: state.OOMKilled, ExitCode: state.ExitCode}, Config: r.Container.Config}
	if health := state.Health; health != nil {
		bare.Container.State.Health = &container.Health{FailingStreak: health.FailingStreak}
		if len(health.Log) > 0 {
			bare.Container.State.Health.Log = []*container.HealthcheckResult{{ExitCode: health.Log[len(health.Log)-1].ExitCode}}
		}
	}
	return bare
}

// An unpacker reads lines, and decodes each part once.
type unpacker struct {
	t       *testing.T
	parts   parts
	decoded map[string]any
}

func newUnpacker(t *testing.T, known parts) *unpacker { return &unpacker{t, known, map[string]any{}} }

func part[T any](u *unpacker, name string) T {
	value, known := u.decoded[name].(T)
	if !known {
		must(u.t, json.Unmarshal([]byte(u.parts.expand(name)), &value))
		u.decoded[name] = value
	}
	return value
}

func (u *unpacker) moment(fields []string, i int) time.Time {
	if i >= len(fields) || fields[i] == "-" {
		return time.Time{}
	}
	tenths, err := strconv.ParseFloat(fields[i], 64)
	must(u.t, err)
	return now.Add(-time.Duration(math.Round(tenths * float64(tenth))))
}

func (u *unpacker) look(line string) look {
	sections := strings.Split(line, " | ")
	head := strings.Fields(sections[0])
	state, next, _ := strings.Cut(head[0], "/")
	seen := part[Observation](u, head[2])
	seen.Now, seen.Steady, seen.Service.UpdatedAt = now, now.Sub(u.moment(head, 3)), u.moment(head, 4)
	for i, section := range sections[1:] {
		fields := strings.Fields(section)
		r := part[Run](u, fields[0])
		r.ID = strconv.Itoa(i)
		r.CreatedAt, r.Status.Timestamp, r.Began, r.Up = u.moment(fields, 1), u.moment(fields, 2), u.moment(fields, 3), u.moment(fields, 4)
		if r.Container != nil {
			r.Container = new(*r.Container)
			r.Container.State.StartedAt = u.moment(fields, 5).Format(time.RFC3339Nano)
			r.Container.State.FinishedAt = u.moment(fields, 6).Format(time.RFC3339Nano)
		}
		seen.Runs = append(seen.Runs, r)
	}
	return look{part[Goal](u, head[1]), seen, rollout.State(state), Action(next)}
}

// writeRecording replaces the recording. Each file in the folder has a cell's name, and then its looks as the modules traced them.
func writeRecording(t *testing.T, folder string) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	if len(files) == 0 {
		t.Fatalf("%s has no looks", folder)
	}
	known, isPacked := parts{}, map[string]bool{}
	reader := newUnpacker(t, known)
	var cells, definitions []string
	for _, file := range files {
		lines := linesOf(t, file)
		text := "# " + lines[0] + "\n"
		for _, traced := range lines[1:] {
			var l look
			must(t, json.Unmarshal([]byte(traced), &l))
			if line := known.pack(t, l, reader); !isPacked[line] {
				isPacked[line], text = true, text+line+"\n"
			}
		}
		cells = append(cells, text)
	}
	for name, text := range known {
		definitions = append(definitions, name+" "+text+"\n")
	}
	writeSorted(t, "looks", cells)
	writeSorted(t, "parts", definitions)
}

func writeSorted(t *testing.T, kind string, entries []string) {
	t.Helper()
	old, _ := filepath.Glob("testdata/" + kind + "-*.txt")
	for _, file := range old {
		must(t, os.Remove(file))
	}
	must(t, os.MkdirAll("testdata", 0o750))
	slices.Sort(entries)
	for number := 1; len(entries) > 0; number++ {
		var text []byte
		for len(entries) > 0 && len(text) < largestFile {
			text, entries = append(text, entries[0]...), entries[1:]
		}
		must(t, os.WriteFile(fmt.Sprintf("testdata/%s-%02d.txt", kind, number), text, 0o600))
	}
}
