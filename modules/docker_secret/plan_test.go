package dockersecret

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/docker/dockertest"
)

func stored(name, labels string) string {
	return fmt.Sprintf(`{ID: %s, Spec: {Name: %[1]s, Labels: %s}}`, name, labels)
}

func unsalted(content string) string {
	return fmt.Sprintf(`{team: a, ansible_key: "%x"}`, sha256.Sum224([]byte(content)))
}

// The engine takes a call about a service, a create or a removal for a fault.
func TestUnsaltedHashesAreReplacedInPlace(t *testing.T) {
	for args, contents := range map[string]map[string]string{
		`{name: pw, data: summer2026}`:                         {"pw": "summer2026"},
		`{name: pw, data: summer2026, rolling_versions: true}`: {"pw_v1": "spring2026", "pw_v2": "summer2026"},
	} {
		engine := dockertest.New(t, "1.45")
		var before, after []string
		for name, content := range contents {
			before = append(before, stored(name, unsalted(content)))
			engine.On("POST /secrets/"+name+"/update", "200 {}")
		}
		engine.On("GET /secrets", "200 ["+strings.Join(before, ",")+"]")
		moduletest.Run(t, Module, engine.Args, args).WantChanged()
		for name := range contents {
			sent := engine.Sent("POST /secrets/" + name + "/update")[0]
			sent.Want("[Name,Labels.team]", "["+name+", a]")
			sent.Want("Labels.ansible_key", "null")
			after = append(after, stored(name, sent.Get("Labels").Raw))
		}
		engine.On("GET /secrets", "200 ["+strings.Join(after, ",")+"]")
		moduletest.Run(t, Module, engine.Args, args).WantOK()
	}
}

func TestASecretWithNoHashIsReplacedIfSwarmDeniesItsContent(t *testing.T) {
	engine := dockertest.New(t, "1.45")
	engine.On("GET /secrets", "200 ["+stored("foreign", "{keep: x}")+"]")
	engine.On("POST /secrets/foreign/update", "400 only updates to Labels are allowed")
	engine.On("GET /services", "200 []")
	engine.On("POST /secrets/create", "409 name conflicts with an existing object", "201 {ID: new}")
	engine.On("DELETE /secrets/foreign", "200 {}")
	moduletest.Run(t, Module, engine.Args, `{name: foreign, data: summer2026}`).WantChanged().Want("secret_id", "new")
	engine.Sent("POST /secrets/create")[1].Want("Labels.keep", "x")
}

func TestAVersionThatARollbackNeedsStays(t *testing.T) {
	engine := dockertest.New(t, "1.45")
	engine.On("GET /secrets", "200 ["+stored("pw_v1", "{}")+","+stored("pw_v2", "{}")+"]")
	engine.On("GET /services", "200 [{PreviousSpec: {TaskTemplate: {ContainerSpec: {Secrets: [{SecretID: pw_v1}]}}}}]")
	engine.On("POST /secrets/create", "201 {ID: new}")
	engine.On("DELETE /secrets/pw_v2", "200 {}")
	moduletest.Run(t, Module, engine.Args, `{name: pw, data: summer2026, force: true, rolling_versions: true, versions_to_keep: 1}`).WantChanged()
	engine.WantCount("DELETE /secrets/pw_v2", 1)
}
