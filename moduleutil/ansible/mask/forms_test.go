package mask

import "testing"

func TestAValueOfASecretFileIsHiddenAsItIsRead(t *testing.T) {
	for line, value := range map[string]string{
		`A=opensesame # the database`:    "opensesame",
		`export A='open # sesame' # old`: "open # sesame",
		`A="open\$ses\"a\\me"`:           `open$ses"a\me`,
		`A="open$$sesame"`:               "open$sesame",
		`A='open\$sesame;'`:              `open\$sesame;`,
		`  a: "opensesame" # YAML`:       "opensesame",
		`A="opensesame\`:                 `opensesame\`,
	} {
		m := Thorough(Sources{Secrets: []string{"FIRST=1\n" + line + "\n"}})
		if got := m.Text("got " + value + " here"); got != "got "+partial+" here" {
			t.Errorf("%s: %s", line, got)
		}
	}
}

func TestTheNameOfASwarmSecretIsNoPassword(t *testing.T) {
	const reference, token = `{"SecretID": "k3j4h5g6", "SecretName": "shop_db"}`, `{"SecretID": "opensesame", "Local": true}`
	m := Thorough(Sources{Documents: []any{reference, token}})
	for text, want := range map[string]string{reference: reference, "Creating secret shop_db": "Creating secret shop_db", "opensesame": partial} {
		if got := m.Text(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
