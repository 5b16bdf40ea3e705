package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/ecs/taskdef"
)

const (
	fetchTimeout = 20 * time.Second
	// maxDocumentBytes is the size of manifest that the OCI distribution specification asks clients to take.
	maxDocumentBytes = 4 << 20
	manifestTypes    = "application/vnd.oci.image.index.v1+json, application/vnd.oci.image.manifest.v1+json, " +
		"application/vnd.docker.distribution.manifest.list.v2+json, application/vnd.docker.distribution.manifest.v2+json, */*"
)

// A fetcher uses the task's proxies and certificate authorities, and none of its credentials.
type fetcher struct{ client *http.Client }

func newFetcher(session *aws.Session) fetcher {
	transport := session.Transport()
	transport.TLSClientConfig.Certificates = nil
	return fetcher{&http.Client{Transport: transport, Timeout: fetchTimeout}}
}

type answer struct {
	status          int
	host, challenge string
	body            []byte
}

// get takes a failure for unknowable: ECS may well reach a host that this machine cannot.
func (f fetcher) get(ctx context.Context, address, token string) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return answer{}, unknowable("the registry gave an address that is not a URL")
	}
	request.Header.Set("Accept", manifestTypes)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := f.client.Do(request)
	if err != nil { // The outer error quotes the URL, which may be a signed one.
		return answer{}, unknowable(fmt.Sprintf("asking %s: %v", request.URL.Host, errors.Unwrap(err)))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxDocumentBytes))
	if err != nil {
		return answer{}, unknowable(fmt.Sprintf("reading the reply of %s: %v", request.URL.Host, err))
	}
	return answer{response.StatusCode, request.URL.Host, response.Header.Get("WWW-Authenticate"), body}, nil
}

func (a answer) refusal() error {
	switch {
	case a.status == http.StatusUnauthorized || a.status == http.StatusForbidden:
		return unknowable(fmt.Sprintf("that needs permission to pull from %s (HTTP %d); the repository is private or does not exist", a.host, a.status))
	case a.status != http.StatusOK:
		return unknowable(fmt.Sprintf("%s answered HTTP %d", a.host, a.status))
	case !gjson.ValidBytes(a.body):
		return unknowable(a.host + " did not answer with JSON")
	}
	return nil
}

// A registry speaks the OCI distribution protocol, and is asked anonymously.
type registry struct {
	web   fetcher
	image taskdef.Image
	// hasLogin is whether ECS pulls with credentials, and so may see more.
	hasLogin bool
	token    string
}

func (r *registry) manifest(ctx context.Context) ([]byte, error) {
	got, err := r.get(ctx, "manifests/"+r.image.Reference)
	switch {
	case got.status != http.StatusNotFound:
		return got.body, cmp.Or(err, got.refusal())
	case r.hasLogin:
		return nil, unknowable(got.host + " does not show it without the permission to pull that repositoryCredentials gives")
	}
	return nil, errAbsent
}

func (r *registry) blob(ctx context.Context, digest string) ([]byte, error) {
	got, err := r.get(ctx, "blobs/"+url.PathEscape(digest))
	return got.body, cmp.Or(err, got.refusal())
}

func (r *registry) get(ctx context.Context, path string) (answer, error) {
	host := r.image.Registry
	if host == "docker.io" || host == "index.docker.io" {
		host = "registry-1.docker.io"
	}
	address := "https://" + host + "/v2/" + r.image.Repository + "/" + path
	got, err := r.web.get(ctx, address, r.token)
	if got.status != http.StatusUnauthorized || !strings.HasPrefix(strings.ToLower(got.challenge), "bearer ") {
		return got, err
	}
	r.token, err = r.anonymousToken(ctx, got.challenge)
	if err != nil {
		return answer{}, err
	}
	return r.web.get(ctx, address, r.token)
}

func (r *registry) anonymousToken(ctx context.Context, challenge string) (string, error) {
	asked := map[string]string{}
	for _, pair := range regexp.MustCompile(`(\w+)="([^"]*)"`).FindAllStringSubmatch(challenge, -1) {
		asked[strings.ToLower(pair[1])] = pair[2]
	}
	realm, err := url.Parse(asked["realm"])
	if err != nil || realm.Scheme != "https" {
		return "", unknowable(r.image.Registry + " names no https address for its tokens")
	}
	query := realm.Query()
	query.Set("service", asked["service"])
	query.Set("scope", cmp.Or(asked["scope"], "repository:"+r.image.Repository+":pull"))
	realm.RawQuery = query.Encode()
	got, err := r.web.get(ctx, realm.String(), "")
	token := cmp.Or(gjson.GetBytes(got.body, "token").Str, gjson.GetBytes(got.body, "access_token").Str)
	return token, cmp.Or(err, got.refusal())
}
