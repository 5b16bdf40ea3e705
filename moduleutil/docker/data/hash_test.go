package data

import (
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/swarm"
)

func TestOnlyLongRandomContentGetsTheFastHash(t *testing.T) {
	random := sha512.Sum512([]byte("seed"))
	for content, scheme := range map[string]string{
		"summer2026":                             slowScheme,
		"Correct-Horse-Battery-Staple-2026-Prod": slowScheme,
		strings.Repeat("a1", 30):                 slowScheme,
		"postgres://app:summer2026@" + hex.EncodeToString(random[:]) + "/app":         slowScheme,
		base64.StdEncoding.EncodeToString([]byte("administrator:summer2026-for-all")): slowScheme,
		hex.EncodeToString(random[:16]) + "\n":                                        fastScheme,
		base64.StdEncoding.EncodeToString(random[:32]):                                fastScheme,
		string(random[:]): fastScheme,
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: random[:]})): fastScheme,
	} {
		spec := swarm.SecretSpec{Data: []byte(content)}
		first, second := WithHash(spec, nil), WithHash(spec, nil)
		if hash := first.Labels[saltedLabel]; !strings.HasPrefix(hash, scheme+":") || hash == second.Labels[saltedLabel] {
			t.Errorf("%q has the hash %s, want %s with a salt of its own", content, hash, scheme)
		}
		first.Data = nil
		same, _ := Compare(first, spec.Data)
		other, known := Compare(first, []byte("other"))
		if !same || other || !known {
			t.Errorf("%q: same %v, other %v, known %v", content, same, other, known)
		}
	}
}
