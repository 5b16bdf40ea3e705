package aws

import (
	"context"
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// HasObject reports whether a bucket has a key. It lists, so the role need not be allowed to read the object.
func (s *Session) HasObject(ctx context.Context, api RawAPI, bucket, key string) (bool, error) {
	// S3's FIPS hosts want the bucket in the host. A name with a dot does not fit the certificate.
	if s.ConfiguredEndpoint(ctx, "S3") == "" && smithyhttp.ValidHostLabel(bucket) {
		api.Endpoint = strings.Replace(api.Endpoint, "://", "://"+bucket+".", 1) + "/"
	} else {
		api.Endpoint = strings.TrimSuffix(api.Endpoint, "/") + "/" + url.PathEscape(bucket)
	}
	api.Endpoint += "?" + url.Values{"list-type": {"2"}, "max-keys": {"1"}, "prefix": {key}}.Encode()
	var listing struct {
		XMLName xml.Name `xml:"ListBucketResult"`
		First   string   `xml:"Contents>Key"` // A key comes before all that begin with it.
	}
	header := http.Header{"X-Amz-Content-Sha256": {fmt.Sprintf("%x", sha256.Sum256(nil))}}
	err := s.callRaw(ctx, rawCall{RawAPI: api, method: http.MethodGet, header: header, decode: xml.Unmarshal}, "ListBucket", &listing)
	return listing.First == key, err
}
