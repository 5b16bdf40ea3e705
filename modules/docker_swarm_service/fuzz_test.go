package dockerswarmservice

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"longshore.containers/moduleutil/docker"
)

// FuzzAmounts checks that an accepted duration, size or port range is sane and survives being written out.
func FuzzAmounts(f *testing.F) {
	for _, seed := range []string{"1m30s", "1500", "1.5G", "64mb", "8000-8009", "-1s", "9999999999Y"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if duration, err := docker.Duration("delay", text); err == nil {
			if again, err := docker.Duration("delay", duration.String()); err != nil || again != duration || duration < 0 {
				t.Errorf("%q is %v, and then %v, %v", text, duration, again, err)
			}
		}
		const exact = 1 << 53 // Sizes go through a float, as in Ansible.
		if size, err := parseSize("memory", text); err == nil && size < exact {
			if again, err := parseSize("memory", strconv.FormatInt(size, 10)); err != nil || again != size || size < 0 {
				t.Errorf("%q is %d bytes, and then %d, %v", text, size, again, err)
			}
		}
		if first, last, err := parsePorts("port", text); err == nil && (first > last || last > 65535) {
			t.Errorf("%q is ports %d to %d", text, first, last)
		}
	})
}

func FuzzCommand(f *testing.F) {
	f.Add(`sh -c "echo \"a b\" \$c" '' d\ e`)
	f.Fuzz(func(t *testing.T, line string) {
		words, err := splitWords(line)
		if err != nil {
			return
		}
		var quoted strings.Builder
		for _, word := range words {
			quoted.WriteString(" '" + strings.ReplaceAll(word, "'", `'\''`) + "'")
		}
		if again, err := splitWords(quoted.String()); err != nil || !slices.Equal(again, words) {
			t.Errorf("%q is %q, and quoted again %q, %v", line, words, again, err)
		}
	})
}

// FuzzEnvFile checks that line ends and a byte order mark never change what a file says.
func FuzzEnvFile(f *testing.F) {
	f.Add("# comment\n\nA=1\n  B=two = words\nA=\n")
	path := filepath.Join(f.TempDir(), "env")
	f.Fuzz(func(t *testing.T, text string) {
		read := func(content string) ([]string, error) {
			if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			return parseEnv(nil, []string{path})
		}
		text = "\n" + text // So that the text brings no mark of its own.
		plain, plainErr := read(text)
		saved, savedErr := read("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))
		if (plainErr == nil) != (savedErr == nil) || !slices.Equal(plain, saved) {
			t.Errorf("%q gives %q, %v; saved on Windows it gives %q, %v", text, plain, plainErr, saved, savedErr)
		}
	})
}
