package dockerlogin

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/docker/dockertest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

type bed struct {
	*dockertest.Server
	t    *testing.T
	path string
}

func newBed(t *testing.T, config string) bed {
	b := bed{dockertest.New(t, "1.51"), t, filepath.Join(t.TempDir(), "config.json")}
	b.On("POST /auth", `200 {Status: Login Succeeded}`)
	must(t, os.WriteFile(b.path, []byte(config), 0o600))
	return b
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b bed) run(args ...string) moduletest.Result {
	base := fmt.Sprintf(`{registry: localhost, username: me, password: sésame, config_path: %q}`, b.path)
	return moduletest.Run(b.t, Module, append([]string{b.Args, base}, args...)...)
}

func (b bed) file() moduletest.Document {
	text, err := os.ReadFile(b.path)
	must(b.t, err)
	return moduletest.Document{T: b.t, JSON: string(text)}
}

func TestTheRestOfTheFileStays(t *testing.T) {
	b := newBed(t, "\uFEFF{\r\n\"future\": \"café\", \"auths\": {\"other\": {\"auth\": \"YTpi\", \"x\": 1}}}\r\n")
	target := b.path
	b.path += ".link"
	must(t, os.Symlink(target, b.path))
	must(t, os.Chmod(target, 0o640))
	b.run().WantChanged()
	b.path = target
	b.file().Want("@this", `{future: café, auths: {other: {auth: YTpi, x: 1}, localhost: {auth: "bWU6c8Opc2FtZQ=="}}}`)
	if info, _ := os.Stat(target); info.Mode() != 0o640 {
		t.Errorf("mode is %v", info.Mode())
	}
}

func TestADamagedFileIsNotOverwritten(t *testing.T) {
	b := newBed(t, `{"auths": `)
	b.run().WantFailure("config.json", "not the JSON")
	if b.file().JSON != `{"auths": ` {
		t.Error("the file was changed")
	}
}

func TestOnlyReauthorizeAsksAgain(t *testing.T) {
	b := newBed(t, "")
	b.run().WantChanged()
	b.run().WantOK()
	b.WantCount("POST /auth", 1)
	b.run(`{reauthorize: true}`).WantChanged().Want("login_result.Status", `Login Succeeded`)
	b.WantCount("POST /auth", 2)
}

func TestAWrongPasswordIsTriedOnce(t *testing.T) {
	b := newBed(t, "{}")
	b.On("POST /auth", `500 login attempt to http://localhost/v2/ failed with status: 401 Unauthorized`)
	b.run().WantFailure("Logging into localhost for user me failed", "401").Want("changed", `false`)
	b.WantCount("POST /auth", 1)
	b.file().Want("@this", `{}`)
}

func TestTheHubHasOneName(t *testing.T) {
	if got := (options{Registry: "docker.io"}).server(); got != "https://index.docker.io/v1/" {
		t.Errorf("stored under %s", got)
	}
}

func TestAHelperKeepsThePassword(t *testing.T) {
	b := newBed(t, `{"credsStore": "missing", "credHelpers": {"localhost": "fake"}}`)
	folder := filepath.Dir(b.path)
	script := `#!/bin/sh
case $1 in
store) cat >"$0.kept";;
erase) rm "$0.kept";;
get) cat "$0.kept" 2>/dev/null || { echo credentials not found in native keychain; exit 1; };;
esac`
	must(t, os.WriteFile(folder+"/docker-credential-fake", []byte(script), 0o700))
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
	b.run().WantChanged()
	if kept, _ := os.ReadFile(folder + "/docker-credential-fake.kept"); !strings.Contains(string(kept), "sésame") {
		t.Errorf("the helper has %s", kept)
	}
	b.file().Want("auths", `null`)
	b.run().WantOK()
	b.run(`{state: absent}`).WantChanged()
	b.run(`{state: absent}`).WantOK()
	b.run(`{registry: "localhost:1"}`).WantFailure("docker-credential-missing", "not found")
}
