package verify

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"longshore.containers/moduleutil/aws/document"
)

// namesPerFilter is the most that DescribeParameters takes.
const namesPerFilter = 50

// A store looks for all of a definition's parameters in one region at once: SSM allows
// few listings a second, and pages through all that it holds whatever the filter.
type store struct {
	region string

	mu      sync.Mutex
	missing []string
	// told holds the names whose need has had the answer of the last listing. One that asks again gets a new listing.
	told map[string]bool
	err  error
}

// parameterNeed takes a name or an ARN, which may go on with a version or a label. stores is by region.
func (v verifier) parameterNeed(source string, stores map[string]*store) need {
	name := source
	parsed, err := arn.Parse(source)
	if err == nil {
		name = strings.TrimPrefix(parsed.Resource, "parameter")
	}
	name, _, _ = strings.Cut(name, ":")
	if strings.HasPrefix(name, "/aws/") {
		return need{"parameter " + source, func(context.Context) error {
			return unknowable("AWS's own parameters show only to a call that reads their values")
		}}
	}
	region := parsed.Region
	if region == v.ecs.Session.Config.Region {
		region = ""
	}
	if stores[region] == nil {
		stores[region] = &store{region: region}
	}
	in, name := stores[region], plainName(name)
	if !slices.Contains(in.missing, name) {
		in.missing = append(in.missing, name)
	}
	return need{"parameter " + source, func(ctx context.Context) error {
		err := in.find(ctx, v, name)
		if errors.Is(err, errAbsent) && parsed.AccountID != "" {
			return v.excuseOtherAccount(ctx, parsed.AccountID)
		}
		return err
	}}
}

// plainName drops the leading slash where it is optional, which is outside a hierarchy.
func plainName(name string) string {
	if bare := strings.TrimPrefix(name, "/"); !strings.Contains(bare, "/") {
		return bare
	}
	return name
}

func (s *store) find(ctx context.Context, v verifier, name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(s.missing, name) && (s.told == nil || s.told[name]) {
		s.told, s.err = map[string]bool{}, s.listMissing(ctx, v)
	}
	if !slices.Contains(s.missing, name) {
		return nil
	}
	if s.told[name] = true; s.err != nil {
		return s.err
	}
	return errAbsent
}

func (s *store) listMissing(ctx context.Context, v verifier) error {
	var spellings []string
	for _, name := range s.missing {
		if spellings = append(spellings, name); !strings.Contains(name, "/") {
			spellings = append(spellings, "/"+name)
		}
	}
	for names := range slices.Chunk(spellings, namesPerFilter) {
		if err := s.list(ctx, v, names); err != nil {
			return err
		}
	}
	return nil
}

// list takes those of the names that exist out of the missing ones.
func (s *store) list(ctx context.Context, v verifier, names []string) error {
	request := document.Doc{"MaxResults": 50, "ParameterFilters": []document.Doc{{"Key": "Name", "Option": "Equals", "Values": names}}}
	isMissing := func(name string) bool { return slices.Contains(s.missing, plainName(name)) }
	for seen := map[string]bool{}; slices.ContainsFunc(names, isMissing); { // The filter applies page by page, so any of them may be empty.
		var page struct {
			Parameters []struct{ Name string }
			NextToken  string
		}
		err := v.readJSON(ctx, "ssm:DescribeParameters", s.region, request, &page)
		for _, found := range page.Parameters {
			s.missing = slices.DeleteFunc(s.missing, func(name string) bool { return name == plainName(found.Name) })
		}
		switch {
		case err != nil || page.NextToken == "":
			return err
		case seen[page.NextToken]:
			return errors.New("the listing of parameters repeats a page")
		}
		seen[page.NextToken] = true
		request["NextToken"] = page.NextToken
	}
	return nil
}

// excuseOtherAccount judges a parameter that the listing lacks: one that another account shares is not listed.
func (v verifier) excuseOtherAccount(ctx context.Context, owner string) error {
	var caller struct {
		Account string `xml:"GetCallerIdentityResult>Account"`
	}
	if err := v.readXML(ctx, "sts:GetCallerIdentity", "", nil, &caller); err != nil {
		return err
	}
	if caller.Account != owner {
		return unknowable("that needs ssm:DescribeParameters in account " + owner)
	}
	return errAbsent
}
