package mask

import (
	"strings"
	"testing"
)

func TestPasswordsThatWellKnownProgramsTake(t *testing.T) {
	for _, text := range []string{
		"app:hunter22@tcp(db:3306)/app", "curl -fs -u bob:hunter22 http://web", "mysql -uroot -phunter22 app", "mysqldump -phunter22",
		"redis-cli -h db -a hunter22 ping", "sqlplus -S scott/hunter22@db", "SLACK_WEBHOOK_URL=https://hooks.example/hunter22",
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

func TestWhatOnlyLooksLikeAPasswordStays(t *testing.T) {
	for _, text := range []string{"--max-tokens=4096", "TOKEN_TTL=3600", "mkdir -p /var/data", "mysql -p app", `mysql -p"$PASSWORD"`, "su-exec -u 1000:1000"} {
		if got := Thorough(Sources{}).Text(text); got != text {
			t.Errorf("%q is shown as %q", text, got)
		}
	}
}
