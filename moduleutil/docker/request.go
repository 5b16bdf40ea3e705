package docker

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"github.com/containerd/errdefs"

	"longshore.containers/moduleutil/ansible"
)

// Get reads an API path, such as /nodes, and decodes the reply into each target:
// a [Doc] for the result, say, and one of Docker's structs for the plan.
func (c *Client) Get(ctx context.Context, path string, query url.Values, targets ...any) error {
	reply, err := c.GetRaw(ctx, path, query, nil)
	if err != nil {
		return err
	}
	return decode(reply, targets)
}

// GetRaw is [Client.Get] for a request that needs a header, or a reply that is not JSON, such as a log.
func (c *Client) GetRaw(ctx context.Context, path string, query url.Values, header http.Header) ([]byte, error) {
	reply, _, err := c.do(ctx, http.MethodGet, "/v"+c.version+path, query, header, nil)
	return reply, err
}

// Find is [Client.Get] for an object that may not exist.
func (c *Client) Find(ctx context.Context, path string, targets ...any) (found bool, err error) {
	err = c.Get(ctx, path, nil, targets...)
	return err == nil, IgnoreNotFound(err)
}

// Post sends body as JSON, and decodes the reply into each target.
func (c *Client) Post(ctx context.Context, path string, query url.Values, header http.Header, body any, targets ...any) error {
	return c.post(ctx, "/v"+c.version+path, query, header, body, targets)
}

func (c *Client) post(ctx context.Context, path string, query url.Values, header http.Header, body any, targets []any) error {
	payload, err := json.Marshal(body)
	if err != nil {
		return err
	}
	reply, _, err := c.do(ctx, http.MethodPost, path, query, header, payload)
	if err != nil || len(reply) == 0 {
		return err
	}
	return decode(reply, targets)
}

// Delete removes the object at an API path. One that is gone already is no error.
func (c *Client) Delete(ctx context.Context, path string) error {
	return c.DeleteWith(ctx, path, nil)
}

// DeleteWith is [Client.Delete] with a query.
func (c *Client) DeleteWith(ctx context.Context, path string, query url.Values) error {
	_, _, err := c.do(ctx, http.MethodDelete, "/v"+c.version+path, query, nil, nil)
	return IgnoreNotFound(err)
}

// Filter returns the query that narrows a list to the objects with one of these values.
func Filter(key string, values ...string) url.Values {
	encoded, _ := json.Marshal(map[string][]string{key: values})
	return url.Values{"filters": {string(encoded)}}
}

// IgnoreNotFound returns err unless it is the engine's 404.
func IgnoreNotFound(err error) error {
	if errdefs.IsNotFound(err) {
		return nil
	}
	return err
}

func (c *Client) do(ctx context.Context, method, path string, query url.Values, header http.Header, payload []byte) ([]byte, http.Header, error) {
	address := c.base
	address.Path, address.RawQuery = address.Path+path, query.Encode()
	request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return nil, nil, err
	}
	if header != nil {
		request.Header = header.Clone()
	}
	if payload != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	return c.transport.send(request, payload)
}

func decode(reply []byte, targets []any) error {
	for _, target := range targets {
		decoder := json.NewDecoder(bytes.NewReader(reply))
		decoder.UseNumber()
		if err := decoder.Decode(target); err != nil {
			return fmt.Errorf("reading the engine's reply: %w", err)
		}
	}
	return nil
}

// refusal is an error reply, which errdefs can classify by its status.
type refusal struct {
	message string
	kind    error
}

func (r refusal) Error() string { return r.message }
func (r refusal) Unwrap() error { return r.kind }

// UnlessNoSwarm returns err, except that in check mode it forgives an engine
// that is no manager: an earlier task may have been about to start the swarm.
func UnlessNoSwarm(task *ansible.Task, err error) error {
	if IsNotManager(err) {
		return task.Unmet(err)
	}
	return err
}

// DiskUsage returns the engine's use of the disk for a type of object, such as "image", or for all if that is empty.
// It has the keys of API 1.51, such as LayersSize and BuildCache, also where the engine has only their successors.
func (c *Client) DiskUsage(ctx context.Context, objectType string) (usage Doc, err error) {
	query := url.Values{}
	if objectType != "" {
		query.Set("type", objectType)
	}
	if c.Speaks("1.52") {
		query.Set("verbose", "1")
	}
	if err := c.Get(ctx, "/system/df", query, &usage); err != nil {
		return nil, fmt.Errorf("reading the disk usage: %w", err)
	}
	for old, successor := range map[string]string{"Images": "ImageUsage", "Containers": "ContainerUsage", "Volumes": "VolumeUsage", "BuildCache": "BuildCacheUsage"} {
		if section, found := usage[successor].(Doc); found && usage[old] == nil {
			items, _ := section["Items"].([]any)
			usage[old] = append([]any{}, items...)
		}
	}
	if images, found := usage["ImageUsage"].(Doc); found && usage["LayersSize"] == nil {
		usage["LayersSize"] = cmp.Or(images["TotalSize"], any(0))
	}
	return usage, nil
}
