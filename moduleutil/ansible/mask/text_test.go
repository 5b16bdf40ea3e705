package mask

import (
	"strings"
	"testing"
)

func TestPasswordsThatWellKnownProgramsTake(t *testing.T) {
	for _, text := range []string{
		"app:hunter22@tcp(db:3306)/app", "curl -fs -u bob:hunter22 http://web", "mysql -uroot -phunter22 app", "mysqldump -phunter22",
		"redis-cli -h db -a hunter22 ping", "sqlplus -S scott/hunter22@db", "SLACK_WEBHOOK_URL=https://hooks.example/hunter22",
		`curl -H "X-Api-Key: hunter22" web`, "wget --header=X-Auth-Token:hunter22", "jdbc:oracle:thin:scott/hunter22@db:1521/x",
		`jdbc:oracle:thin:scott/"hunter22"@db`, "Authorization=Basic hunter22", `curl -H "Authorization: SSWS hunter22"`, "X-Api-Key: hunter22",
		`curl -sH "Private-Token: hunter22"`, "Server=db;Password=Tr&hunter22;",
	} {
		if got := Thorough(Sources{}).Text(text); strings.Contains(got, "hunter22") || !strings.Contains(got, partial) {
			t.Errorf("%q is shown as %q", text, got)
		}
		var command []any
		for _, word := range strings.Fields(text) {
			command = append(command, word)
		}
		if got := Thorough(Sources{Documents: []any{map[string]any{"command": command}}}).Text(strings.Join(passwordsIn(text), " ")); !strings.HasPrefix(got, partial) {
			t.Errorf("as a list, %q leaves %q", text, got)
		}
	}
}

func TestAPasswordAtTheStartOfAVariablesValue(t *testing.T) {
	for _, value := range []string{
		`Password='hunter22'`, `Password="hunter22"`, `password='hunter22' host=db`, `-Ddb.password="hunter22"`, `--password='hunter22'`, `--password hunter22`,
		`"--password hunter22"`, `Password=hunter22 x;Server=db`,
	} {
		live := map[string]any{"env": []any{"A=b=", "OPTS=" + value}}
		if got := Thorough(Sources{Documents: []any{live}}).Text("OPTS=" + value); strings.Contains(got, "hunter22") {
			t.Errorf("%q is shown as %q", value, got)
		}
		if got := Thorough(Sources{}).Text("env OPTS=" + value + " serve"); strings.Contains(got, "hunter22") {
			t.Errorf("in a command, %q is shown as %q", value, got)
		}
	}
}

func TestWhatOnlyLooksLikeAPasswordStays(t *testing.T) {
	for _, text := range []string{"--max-tokens=4096", "TOKEN_TTL=3600", "mkdir -p /var/data", "mysql -p app", `mysql -p"$PASSWORD"`, "su-exec -u 1000:1000",
		"docker://registry:5000/app@sha256:00", "http://web:8080/@me", "ssh://git@host/repo", "CACHE_BYPASS=always", "OVERPASS_URL=http://maps",
		`curl -H "Accept: text/plain" web`, "jdbc:oracle:thin:@db:1521/x"} {
		if got := Thorough(Sources{}).Text(text); got != text {
			t.Errorf("%q is shown as %q", text, got)
		}
	}
}

func TestAPasswordIsMaskedWhole(t *testing.T) {
	for text, want := range map[string]string{
		"Server=h;Password=correct horse battery;Pooling=true": "Server=h;Password=********;Pooling=true",
		"Server=h; Pwd=ab horse":                               "Server=h; Pwd=********",
		"amqp://u:horse/x+y@h/vhost":                           "amqp://u:********@h/vhost",
		"Server=h;PASSWORD = ab horse;":                        "Server=h;PASSWORD = ********;",
		"cd app; PASSWORD=horse run now":                       "cd app; PASSWORD=******** run now",
		"amqp://u:/horse@h":                                    "amqp://u:********@h",
		"https://ghp_0123456789abcdefghij@host/repo":           "https://********@host/repo",
		"DBPASS=horse NR_LICENSEKEY=horse":                     "DBPASS=******** NR_LICENSEKEY=********",
	} {
		if got := Thorough(Sources{}).Text(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestALogDriversKeyIsMasked(t *testing.T) {
	logging := map[string]any{"options": map[string]any{"license_key": "horse", "log_key": "newrelic"}}
	if got := Thorough(Sources{Documents: []any{logging}}).Text("horse newrelic"); got != partial+" newrelic" {
		t.Error(got)
	}
}

func TestANewCommandIsNotTakenForTheOldPassword(t *testing.T) {
	before := map[string]any{"command": []any{"bin/report", "--password", "hunter22"}}
	after := map[string]any{"command": []any{"bin/purge", "--all", "-p", "opensesame"}}
	m := Thorough(Sources{Documents: []any{before}, Changes: [][2]any{{before, after}}})
	if got := m.Text("bin/purge --all -p opensesame"); got != "bin/purge --all -p "+partial {
		t.Error(got)
	}
}
