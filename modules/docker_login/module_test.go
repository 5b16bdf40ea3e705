package dockerlogin

import (
	"fmt"
	"os"
	"os/exec"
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
	t.Setenv("PATH", toolsOnly(t)) // The machine's own helpers must stay out of reach.
	b.On("POST /auth", `200 {Status: Login Succeeded}`)
	must(t, os.WriteFile(b.path, []byte(config), 0o600))
	return b
}

// toolsOnly returns a folder with just the programs that the fake helper runs.
func toolsOnly(t *testing.T) string {
	folder := t.TempDir()
	for _, name := range []string{"grep", "mv"} {
		path, err := exec.LookPath(name)
		must(t, err)
		must(t, os.Symlink(path, filepath.Join(folder, name)))
	}
	return folder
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
	b := newBed(t, `{"auths": {"docker.io": {"auth": "YTpi"}}}`)
	b.run(`{registry: registry-1.docker.io}`).WantChanged()
	b.file().Want("auths.@keys", `["https://index.docker.io/v1/"]`)
}

func TestALoginIsFiledUnderItsHostAndErasedUnderAnySpelling(t *testing.T) {
	const older = `{"auths": {"https://localhost": {"auth": "bWU6c8Opc2FtZQ=="}, "localhost:1": {"auth": "YTpi"}}}`
	b := newBed(t, older)
	b.run(`{registry: "http://localhost/"}`).WantChanged()
	b.file().Want("auths.@keys", `[localhost, "localhost:1"]`)
	b.run().WantOK()

	b = newBed(t, older)
	b.run(`{state: absent}`).WantChanged()
	b.file().Want("auths.@keys", `["localhost:1"]`)
}

// installHelper puts on the path a helper that keeps each login under exactly the name that it is given.
func (b bed) installHelper(name string) (kept string) {
	folder := filepath.Dir(b.path)
	script := `#!/bin/sh
read -r given
case $1 in
store) echo "$given" >>"$0.kept";;
erase) grep -vF "\"$given\"" "$0.kept" >"$0.rest"; mv "$0.rest" "$0.kept";;
get) grep -sF "\"$given\"" "$0.kept" || { echo credentials not found in native keychain; exit 1; };;
esac`
	must(b.t, os.WriteFile(folder+"/docker-credential-"+name, []byte(script), 0o700))
	b.t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
	return folder + "/docker-credential-" + name + ".kept"
}

func TestAHelperTakesOverAPlainPassword(t *testing.T) {
	b := newBed(t, `{"credsStore": "fake", "auths": {"localhost": {"auth": "YTpi"}}}`)
	kept := b.installHelper("fake")
	must(t, os.WriteFile(kept, []byte(`{"ServerURL":"https://localhost","Username":"a","Secret":"b"}`+"\n"), 0o600))
	b.run(`{registry: "https://localhost"}`).WantChanged()
	b.file().Want("auths", `{}`)
	b.run().WantOK()
	b.run(`{state: absent}`).WantChanged()
	if left, _ := os.ReadFile(kept); len(left) > 0 {
		t.Errorf("the helper still has %s", left)
	}
}

func TestThePlatformsHelperIsTakenForAFileWithNoLogins(t *testing.T) {
	b := newBed(t, "{}")
	for _, name := range []string{"pass", "secretservice", "osxkeychain"} {
		b.installHelper(name)
	}
	b.run().WantChanged()
	b.file().Want("auths", `{}`)
	if b.file().Get("credsStore").Str == "" {
		t.Errorf("the file names no helper: %s", b.file().JSON)
	}
	b.run().WantOK()
}

func TestTheDefaultFileFollowsDockerConfig(t *testing.T) {
	b := newBed(t, "{}")
	t.Setenv("HOME", t.TempDir())
	t.Setenv("DOCKER_CONFIG", filepath.Dir(b.path))
	moduletest.Run(t, Module, b.Args, `{registry: localhost, username: me, password: sésame}`).WantChanged()
	b.file().Want("auths.@keys", `[localhost]`)
}

func TestAHelperKeepsThePassword(t *testing.T) {
	b := newBed(t, `{"credsStore": "missing", "credHelpers": {"localhost": "fake"}}`)
	path := b.installHelper("fake")
	b.run().WantChanged()
	if kept, _ := os.ReadFile(path); !strings.Contains(string(kept), "sésame") {
		t.Errorf("the helper has %s", kept)
	}
	b.file().Want("auths", `null`)
	b.run().WantOK()
	b.run(`{state: absent}`).WantChanged()
	b.run(`{state: absent}`).WantOK()
	b.run(`{registry: "localhost:1"}`).WantFailure("docker-credential-missing", "not found")
}
