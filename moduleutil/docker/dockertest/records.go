package dockertest

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"
)

// recordPrefix starts the name of a config that holds a record of releases.
const recordPrefix = "longshore."

// records are those configs, by name, which is their id too. The server keeps them as Swarm would, outside the scripts.
type records map[string]swarm.Config

// serve answers a call that is about a record, and reports whether it was.
func (all records) serve(w http.ResponseWriter, r *http.Request, path string, body []byte) bool {
	var spec swarm.ConfigSpec
	_ = json.Unmarshal(body, &spec)
	name := strings.TrimSuffix(strings.TrimPrefix(path, "configs/"), "/update")
	stored, exists := all[name]
	status, reply := http.StatusOK, any(nil)
	switch {
	case path == "configs" && strings.Contains(r.URL.Query().Get("filters"), recordPrefix+"record"):
		reply = slices.Collect(maps.Values(all))
	case path == "configs/create" && strings.HasPrefix(spec.Name, recordPrefix):
		if _, exists = all[spec.Name]; exists {
			status, reply = http.StatusConflict, map[string]string{"message": "name conflicts with an existing object"}
			break
		}
		all[spec.Name] = swarm.Config{ID: spec.Name, Spec: spec}
	case !strings.HasPrefix(path, "configs/"+recordPrefix):
		return false
	case !exists:
		status, reply = http.StatusNotFound, map[string]string{"message": "config " + name + " not found"}
	case r.Method == http.MethodGet:
		reply = stored
	case r.Method == http.MethodDelete:
		delete(all, name)
	case r.URL.Query().Get("version") != stored.Version.String():
		status, reply = http.StatusInternalServerError, map[string]string{"message": "rpc error: code = Unknown desc = update out of sequence"}
	default:
		stored.Spec.Labels = spec.Labels
		stored.Version.Index++
		all[name] = stored
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply)
	return true
}

// PutRecord stores a record, as an earlier task would have.
func (s *Server) PutRecord(spec swarm.ConfigSpec) {
	s.records[spec.Name] = swarm.Config{ID: spec.Name, Spec: spec}
}
