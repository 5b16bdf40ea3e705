package dockerprune

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/pyvalue"
)

// cacheFields are the filters that look at one field of a record.
var cacheFields = []string{"id", "parent", "type", "description", "inuse", "shared", "private"}

type cacheEntry struct {
	ID, Type, Description string
	// Parent gave way to Parents in API 1.42, which some engines spell with a space in front.
	Parent        string
	Parents       []string
	SpacedParents []string `json:" Parents"`
	InUse, Shared bool
	Size          int64
	LastUsedAt    time.Time
}

func (r cacheEntry) parents() []string {
	return append(append([]string{r.Parent}, r.Parents...), r.SpacedParents...)
}

func (p *planner) planCache(ctx context.Context, s selector) error {
	query := s.given.Query()
	query.Set("all", strconv.FormatBool(p.BuilderCacheAll))
	keep := p.keepStorage
	if keep > 0 { // API 1.48 renamed it.
		query.Set("keep-storage", strconv.FormatInt(keep, 10))
		query.Set("reserved-space", strconv.FormatInt(keep, 10))
	}
	usage, err := p.diskUsage(ctx, "build-cache")
	if err != nil {
		return err
	}
	going := p.unusedRecords(usage.BuildCache, s, keep)
	p.result.CachesSpace = p.planPrune("builder_cache", "/build", query, going, &p.result.Caches)
	return nil
}

func parseKeepStorage(text string) (int64, error) {
	if text == "" {
		return 0, nil
	}
	size, err := argspec.Coerce(argspec.Bytes, text)
	if err != nil {
		return 0, ansible.WithPhrase(fmt.Errorf("builder_cache_keep_storage: %w", err), "Error while parsing value of builder_cache_keep_storage")
	}
	bytes, _ := pyvalue.Float(size)
	return int64(min(bytes, 1<<62)), nil
}

func (o options) unusedRecords(records []cacheEntry, s selector, keep int64) (going []string) {
	byID, stays := map[string]cacheEntry{}, map[string]bool{}
	var total int64
	for _, r := range records {
		byID[r.ID] = r
		if !r.Shared {
			total += r.Size
		}
	}
	if total < keep {
		return nil
	}
	var hold func(id string) // A record that stays holds those that it is built on.
	hold = func(id string) {
		if stays[id] {
			return
		}
		stays[id] = true
		for _, parent := range byID[id].parents() {
			hold(parent)
		}
	}
	for _, r := range records {
		isSpecial := r.Shared || r.Type == "internal" || r.Type == "frontend"
		if r.InUse || isSpecial && !o.BuilderCacheAll || !s.isOld(r.LastUsedAt) || !r.matches(s) {
			hold(r.ID)
		}
	}
	for _, r := range records {
		if !stays[r.ID] {
			going = append(going, r.ID)
		}
	}
	return going
}

// matches follows BuildKit, for which a flag is an empty text that is there or not.
func (r cacheEntry) matches(s selector) bool {
	for _, pattern := range s.given["id"] {
		if isMatch, err := regexp.MatchString(pattern, r.ID); err == nil && !isMatch { // The engine reports a bad pattern.
			return false
		}
	}
	hasParent := !s.args.Contains("parent")
	for _, parent := range r.parents() {
		hasParent = hasParent || s.is("parent", parent)
	}
	for flag, isSet := range map[string]bool{"inuse": r.InUse, "shared": r.Shared, "private": !r.Shared} {
		if s.args.Contains(flag) && (!isSet || !s.is(flag, "")) {
			return false
		}
	}
	return hasParent && s.args.ExactMatch("type", r.Type) && s.args.ExactMatch("description", r.Description)
}
