package data

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/docker/docker/api/types/swarm"
	"golang.org/x/crypto/argon2"
)

// Swarm never gives out a secret's content, so a label tells whether it has changed.
// The labels and their formats live in people's swarms, and must stay readable.
const (
	// saltedLabel holds "scheme:salt:hash". What is hashed is the [digest], so that a
	// plainLabel can be converted without the content.
	saltedLabel = "longshore.content_hash"
	// plainLabel is community.docker's, and holds the digest. Only configs still get it, since anyone may read them.
	plainLabel = "ansible_key"

	slowScheme = "argon2id"
	fastScheme = "sha256"
)

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum224(content)) }

// slowHashes remembers what has been computed. Its lock also keeps the memory in use to that of one hash.
var slowHashes = struct {
	sync.Mutex
	known map[string][]byte
}{known: map[string][]byte{}}

func saltedHash(scheme, salt, digest string) string {
	if scheme != slowScheme {
		return fmt.Sprintf("%s:%s:%x", fastScheme, salt, sha256.Sum256([]byte(salt+digest)))
	}
	slowHashes.Lock()
	defer slowHashes.Unlock()
	if slowHashes.known[salt+digest] == nil {
		const passes, kibibytes = 2, 19 * 1024 // OWASP's advice for passwords.
		slowHashes.known[salt+digest] = argon2.IDKey([]byte(digest), []byte(salt), passes, kibibytes, 1, 32)
	}
	return fmt.Sprintf("%s:%s:%x", slowScheme, salt, slowHashes.known[salt+digest])
}

// Compare reports whether an object has this content, and whether that can be told:
// Swarm gives out a config's content, and a secret may have a hash of it.
func Compare(current swarm.SecretSpec, content []byte) (same, known bool) {
	if len(current.Data) > 0 {
		return bytes.Equal(current.Data, content), true
	}
	if parts := strings.Split(current.Labels[saltedLabel], ":"); len(parts) == 3 {
		return current.Labels[saltedLabel] == saltedHash(parts[0], parts[1], digest(content)), true
	}
	plain, known := current.Labels[plainLabel]
	return plain == digest(content), known
}

// WithHash returns a secret's spec with a salted hash of its content among the labels.
// That is the hash of current, which may be nil, if it is still true.
func WithHash(wanted swarm.SecretSpec, current *swarm.Secret) swarm.SecretSpec {
	wanted.Labels = withoutHashes(wanted.Labels)
	if current != nil && current.Spec.Labels[saltedLabel] != "" {
		if same, _ := Compare(current.Spec, wanted.Data); same {
			wanted.Labels[saltedLabel] = current.Spec.Labels[saltedLabel]
			return wanted
		}
	}
	scheme := slowScheme
	if isLongAndRandom(wanted.Data) {
		scheme = fastScheme
	}
	wanted.Labels[saltedLabel] = saltedHash(scheme, rand.Text(), digest(wanted.Data))
	return wanted
}

// HasPlainHash reports whether a secret's labels hold an unsalted hash of its content.
func HasPlainHash(spec swarm.SecretSpec) bool { return spec.Labels[plainLabel] != "" }

// Salted replaces the unsalted hash of a secret whose content is not at hand, such as an earlier version.
func Salted(spec swarm.SecretSpec) swarm.SecretSpec {
	hash := saltedHash(slowScheme, rand.Text(), spec.Labels[plainLabel])
	spec.Labels = withoutHashes(spec.Labels)
	spec.Labels[saltedLabel] = hash
	return spec
}

func withoutHashes(labels map[string]string) map[string]string {
	rest := map[string]string{}
	maps.Copy(rest, labels)
	delete(rest, saltedLabel)
	delete(rest, plainLabel)
	return rest
}

var (
	pemArmour = regexp.MustCompile(`-----(BEGIN|END) [A-Z0-9 ]+-----|[\r\n]`)
	// A URL or a file of settings may have a weak password beside an id that only looks random.
	structure = regexp.MustCompile(`\s|://|":|(?i)pass|pwd`)
)

// isLongAndRandom recognises keys and tokens, which nobody can guess however fast their hash is. In doubt it says no.
func isLongAndRandom(content []byte) bool {
	const long = 32
	if !utf8.Valid(content) {
		return len(content) >= long && isMostlyBinary(content)
	}
	text := pemArmour.ReplaceAllString(string(content), "")
	if len(text) < long || len(text) < 1024 && structure.MatchString(text) || strings.ContainsAny(text, " \t") {
		return false
	}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && utf8.Valid(decoded) {
		return isLongAndRandom(decoded)
	}
	return !strings.Contains((text + text)[1:2*len(text)-1], text) && mixesCharacters(text)
}

// isMostlyBinary tells random bytes, of which half are above 127, from text in an old encoding.
func isMostlyBinary(content []byte) bool {
	high := 0
	for _, b := range content {
		high += int(b >> 7)
	}
	return high > len(content)/4 && high < len(content)*3/4
}

// mixesCharacters reports whether digits and capitals break up the letters more often than they do in words.
func mixesCharacters(text string) bool {
	breaks, previous := 0, ' '
	for _, r := range text {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			continue
		}
		if unicode.IsDigit(r) != unicode.IsDigit(previous) || unicode.IsLower(previous) && unicode.IsUpper(r) {
			breaks++
		}
		previous = r
	}
	return breaks >= len(text)/5+2
}
