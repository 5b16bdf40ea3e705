package dockerprune

import (
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/docker/dockertest"
)

// newEngine is a manager with one service, scaled to zero. A write that a test does not script fails it.
func newEngine(t *testing.T) *dockertest.Server {
	engine := dockertest.New(t, "1.45")
	engine.On("GET /info", "200 {Swarm: {LocalNodeState: active, ControlAvailable: true}}")
	engine.On("GET /containers/json", "200 []")
	engine.On("GET /tasks", `200 [
		{DesiredState: running, Status: {State: running}, Spec: {ContainerSpec: {Secrets: [{SecretID: live}]}}},
		{DesiredState: shutdown, Status: {State: shutdown}, Spec: {ContainerSpec: {Secrets: [{SecretID: free}]}}}]`)
	spec := func(name string) string {
		return strings.ReplaceAll(`{TaskTemplate: {Networks: [{Target: NAME}], ContainerSpec: {Secrets: [{SecretID: NAME}], Configs: [{ConfigID: NAME}],
			Mounts: [{Type: volume, Source: NAME}, {Type: volume, Source: "slot-{{.Task.Slot}}"}, {Type: bind, Source: free}]}}}`, "NAME", name)
	}
	engine.On("GET /services", "200 [{Spec: "+spec("now")+", PreviousSpec: "+spec("previous")+"}]")
	return engine
}

// list is a reply with one item for each name, which may be followed by a space and its labels.
func list(item string, names ...string) string {
	var items []string
	for _, entry := range names {
		name, labels, _ := strings.Cut(entry, " ")
		items = append(items, strings.NewReplacer("NAME", name, "LABELS", "{"+labels+"}").Replace(item))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func have(engine *dockertest.Server, names ...string) {
	for _, path := range []string{"/secrets", "/configs"} {
		engine.On("GET "+path, "200 "+list(`{ID: NAME, Spec: {Name: NAME, Labels: LABELS}}`, names...))
	}
	engine.On("GET /networks", "200 "+list(`{Id: NAME, Name: NAME, Scope: swarm, Labels: LABELS}`, names...))
	engine.On("GET /networks/free", "200 {Id: free}")
	engine.On("GET /volumes", "200 {Volumes: "+list(`{Name: NAME, Driver: local, Labels: LABELS}`, names...)+"}")
	engine.On("GET /system/df", "200 {Volumes: [{Name: free, UsageData: {Size: 7}}], Containers: [{Id: free, SizeRw: 9}]}")
	for _, kind := range []string{"secrets", "configs", "networks", "volumes", "containers"} {
		engine.On("DELETE /"+kind+"/free", "200 {}")
	}
}

func TestWhatAServiceOrItsRollbackNamesIsSpared(t *testing.T) {
	engine := newEngine(t)
	have(engine, "now", "previous", "live", "free")
	engine.On("GET /volumes", "200 {Volumes: "+list(`{Name: NAME, Driver: local}`, "now", "previous", "slot-2", "free")+"}")
	const all = `{secrets: true, configs: true, networks: true, volumes: true, volumes_filters: {all: true}}`
	moduletest.Run(t, Module, engine.Args, all, moduletest.CheckMode).WantChanged().Want("[secrets,configs,networks,volumes]", "[[free], [free], [free], [free]]")
	engine.WantCount("DELETE /volumes/free", 0)
	moduletest.Run(t, Module, engine.Args, all).WantChanged().Want("[secrets,configs,networks,volumes,volumes_space_reclaimed]", "[[free], [free], [free], [free], 7]")
	engine.WantCount("DELETE /volumes/free", 1)
}

func TestAnyOneSparingLabelIsEnough(t *testing.T) {
	names := []string{"a keep: x", "b tier: db", "free tier: web"}
	for _, kind := range []string{"secrets", "configs", "networks", "volumes", "containers"} {
		engine := newEngine(t)
		have(engine, names...)
		engine.On("GET /info", "200 {Swarm: {LocalNodeState: inactive}}")
		engine.On("GET /containers/json", "200 "+list(`{Id: NAME, State: exited, Labels: LABELS}`, names...))
		args := "{api_version: '1.41', " + kind + ": true, " + kind + `_filters: {"label!": [keep, tier=db]}}`
		moduletest.Run(t, Module, engine.Args, args).WantChanged().Want(kind, "[free]")
		engine.WantCount("DELETE /"+kind+"/free", 1)
	}
	engine := newEngine(t)
	engine.On("GET /images/json", "200 "+list(`{Id: "sha256:NAME", RepoTags: ["NAME:1"], Labels: LABELS}`, names...))
	engine.On("GET /system/df", "200 {LayersSize: 10}", "200 {LayersSize: 6}")
	engine.On("DELETE /images/free:1", "200 []")
	engine.On("DELETE /images/sha256:free", "404 gone with its last tag")
	moduletest.Run(t, Module, engine.Args, `{images: true, images_filters: {dangling: false, "label!": [keep, tier=db]}}`).WantChanged().
		Want("[images,images_space_reclaimed]", `[[{Untagged: "free:1"}, {Deleted: "sha256:free"}], 4]`)
}

func TestAWorkerSparesNamedVolumes(t *testing.T) {
	engine := newEngine(t)
	have(engine, "free")
	engine.On("GET /info", "200 {Swarm: {LocalNodeState: active}}")
	moduletest.Run(t, Module, engine.Args, `{volumes: true, volumes_filters: {all: true}}`).WantOK().Want("[volumes,warnings.#]", "[[], 1]")
}

func TestWhatComesIntoUseMeanwhileStays(t *testing.T) {
	engine := newEngine(t)
	have(engine, "free")
	engine.On("DELETE /networks/free", "403 network free has active endpoints")
	if result := moduletest.Run(t, Module, engine.Args, `{networks: true}`); result.Get("failed").Bool() || result.Get("networks.#").Int() != 0 {
		t.Errorf("want a success with nothing removed: %s", result.JSON)
	}
}

func TestBuildCacheOfAnEngineWithOnlyTheNewKeys(t *testing.T) {
	engine := dockertest.New(t, "1.53")
	engine.On("GET /system/df", "200 {BuildCacheUsage: {Items: [{ID: base}, {ID: busy, InUse: true, Parents: [base]}, {ID: idle}]}}")
	moduletest.Run(t, Module, engine.Args, `{builder_cache: true}`, moduletest.CheckMode).WantChanged().Want("builder_cache_caches_deleted", "[idle]")
}

func TestABadItemKeepsAllFromRunning(t *testing.T) {
	for item, message := range map[string]string{
		`{images: true, images_filters: {until: soon}}`:                  "must be an age",
		`{volumes: true, volumes_filters: {"label!": {keep: x}}}`:        "such as key=value",
		`{builder_cache: true, builder_cache_filters: {"label!": keep}}`: "invalid filter 'label!'",
		`{builder_cache: true, builder_cache_keep_storage: much}`:        "builder_cache_keep_storage",
		`{secrets: true, timeout: 0}`:                                    "timeout must be at least",
	} {
		engine := dockertest.New(t, "1.45") // It takes any call for a fault.
		moduletest.Run(t, Module, engine.Args, `{for_each: [{containers: true}, `+item+`]}`).WantFailure(message)
	}
}
