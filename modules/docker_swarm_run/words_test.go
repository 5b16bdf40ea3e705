package dockerswarmrun

import (
	"slices"
	"strings"
	"testing"
)

func TestTextIsSplitAsAShellDoes(t *testing.T) {
	for text, want := range map[string][]string{
		`printf "a\nb \d"`:           {"printf", `a\nb \d`},
		`psql -c "\copy t to 'f'"`:   {"psql", "-c", `\copy t to 'f'`},
		`sh -c "echo \"\$A\" \\ |x"`: {"sh", "-c", `echo "$A" \ |x`},
		`a '' b#c d\ e --f='g h'"i"`: {"a", "", "b#c", "d e", "--f=g hi"},
		`find -exec a {} \; '|' "#"`: {"find", "-exec", "a", "{}", ";", "|", "#"},
		`get x='a&b' c\>d ""#e`:      {"get", "x=a&b", "c>d", "#e"},
		"a \\\n  b\\\nc $D\n":        {"a", "bc", "$D"},
	} {
		if got, err := splitCommand(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestTextThatNeedsAShellIsRefused(t *testing.T) {
	for text, cause := range map[string]string{
		`dump >/backup/db`: "has > outside quotes", `dump | gzip`: "has | outside", `a && b`: "has && outside", `a 2>&1`: "has 2> outside",
		`a; b`: "has ; outside", `dump>/backup/db`: "has > outside", `ls "a"|wc`: "has | outside",
		`notify #ops now`: "has # outside", `a b"c`: "ends inside quotes", `a\`: "after a backslash",
	} {
		if got, err := splitCommand(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %q, %v; want %s", text, got, err, cause)
		}
	}
}
