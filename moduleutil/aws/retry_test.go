package aws_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/awstest"
)

// useProfile makes these settings the default profile, in the place of the environment's keys.
func useProfile(t *testing.T, settings string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(file, []byte("[default]\n"+settings), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("AWS_CONFIG_FILE", file)
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "")
}

func TestAFaultIsRetriedForFifteenSeconds(t *testing.T) {
	awstest.Start(t).On("ListClusters", awstest.Raw(500, ""))
	if waited := moduletest.Run(t, probe).WantFailure("500").Waited; waited < 15*time.Second || waited > 20*time.Second {
		t.Errorf("it kept trying for %s", waited)
	}
}

func TestAProfileSetsTheTries(t *testing.T) {
	server := awstest.Start(t)
	server.On("ListClusters", awstest.Raw(500, ""))
	useProfile(t, "max_attempts = 20\naws_access_key_id = a\naws_secret_access_key = not-a-real-secret\n")
	moduletest.Run(t, probe).WantFailure("tried 20 times")
}

func TestExpiredCredentialsAreRenewed(t *testing.T) {
	server := awstest.Start(t)
	expired := awstest.Refuse("ExpiredTokenException", "expired")
	server.On("ListClusters", expired, expired, server.YAML(`{}`))
	moduletest.Run(t, probe).WantFailure("ExpiredTokenException") // Keys cannot be renewed.

	script := filepath.Join(t.TempDir(), "keys")
	const keys = `echo >> "$0.runs"; echo '{"Version": 1, "AccessKeyId": "key'$(grep -c "" "$0.runs")'", "SecretAccessKey": "not-a-real-secret", "Expiration": "2999-01-01T00:00:00Z"}'`
	if err := os.WriteFile(script, []byte(keys), 0o600); err != nil {
		t.Fatal(err)
	}
	useProfile(t, "credential_process = sh "+script+"\n")
	moduletest.Run(t, probe).WantOK()
	if signature := server.Calls("ListClusters")[2].Header.Get("Authorization"); !strings.Contains(signature, "key2/") {
		t.Errorf("the second try was signed with %s", signature)
	}
}

func TestAProfileBansTheOldMetadataProtocol(t *testing.T) {
	awstest.Start(t)
	var reads atomic.Int64
	metadata := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			reads.Add(1)
		}
		w.WriteHeader(http.StatusForbidden)
	}))
	defer metadata.Close()
	t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", metadata.URL)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "false")
	for _, banned := range []bool{true, false} {
		useProfile(t, fmt.Sprintf("ec2_metadata_v1_disabled = %t\n", banned))
		moduletest.Run(t, probe).WantFailure("credentials")
		if (reads.Load() == 0) != banned {
			t.Errorf("banned: %t, but it made %d reads without a token", banned, reads.Load())
		}
	}
}

func TestAMissingProfileNamesWhereItWasSought(t *testing.T) {
	awstest.Start(t)
	useProfile(t, "")
	moduletest.Run(t, probe, `{profile: deploy}`).WantFailure("deploy", os.Getenv("AWS_CONFIG_FILE"))
}

func TestPlacesDiffer(t *testing.T) {
	seen := map[string]bool{}
	for _, connection := range []aws.Connection{
		{}, {Region: "a"}, {Config: map[string]any{"region_name": "b"}}, {Region: "a", Profile: "p"}, {Region: "a", AccessKey: "k"},
		{Region: "a", EndpointURL: "e"}, {Region: "a", AssumeRole: &aws.Role{ARN: "r"}},
	} {
		if seen[connection.Place()] {
			t.Errorf("%+v is taken for another place", connection)
		}
		seen[connection.Place()] = true
	}
}
