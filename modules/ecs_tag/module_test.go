package ecstag

import (
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

func TestChanges(t *testing.T) {
	for _, c := range []struct{ args, added, removed string }{
		{`{tags: {a: 1, c: null}}`, `{c: ""}`, `null`},
		{`{tags: {a: 9}, purge_tags: true}`, `{a: "9"}`, `{b: "2"}`},
		{`{tags: {}, purge_tags: true}`, `null`, `{a: "1", b: "2"}`},
		{`{state: absent, tags: {a: 1, b: other, c: null}}`, `null`, `{a: "1"}`},
		{`{state: absent, tags: {b: null}}`, `null`, `{b: "2"}`},
		{`{state: absent, tags: {a: other}, purge_tags: true}`, `null`, `{b: "2"}`},
	} {
		t.Run(c.args, func(t *testing.T) {
			aws := awstest.Start(t)
			aws.On("DescribeClusters",
				aws.YAML(`{clusters: [{clusterArn: arn, tags: [{key: a, value: "1"}, {key: b, value: "2"}, {key: "aws:own", value: x}]}]}`))
			// The arguments go in one layer, because an overlay would drop the nulls.
			result := moduletest.Run(t, Module, `{cluster_name: prod, _ansible_check_mode: true, `+c.args[1:]).WantChanged()
			result.Want("added_tags", c.added)
			result.Want("removed_tags", c.removed)
			result.Want("tags.aws:own", `x`)
		})
	}
}

func TestAMissingResource(t *testing.T) {
	const args = `{cluster_name: prod, resource_type: service, resource: web, tags: {a: b}}`
	aws := awstest.Start(t)
	aws.On("DescribeServices", aws.YAML(`{services: [{serviceArn: arn, status: INACTIVE}]}`))
	moduletest.Run(t, Module, args).WantFailure("Failed to find service web in cluster prod")
	moduletest.Run(t, Module, args, moduletest.CheckMode).WantChanged()
	moduletest.Run(t, Module, args, moduletest.CheckMode, `{state: absent}`).WantChanged()

	aws.On("DescribeServices", awstest.Refuse("AccessDeniedException", "no"))
	moduletest.Run(t, Module, args, moduletest.CheckMode).WantFailure("reading service web in cluster prod: AccessDeniedException")
}

func TestBadInput(t *testing.T) {
	awstest.Start(t)
	for args, cause := range map[string]string{
		`{resource_type: task}`:   "missing: resource",
		`{cluster_name: ""}`:      "cluster_name must not be empty",
		`{tags: {"AWS:mine": x}}`: "tag AWS:mine cannot be set or removed",
	} {
		moduletest.Run(t, Module, `{cluster_name: prod, tags: {a: b}}`, args).WantFailure(cause)
	}
}

func TestAFailureReportsTheTagsAsTheyAre(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeClusters", aws.YAML(`{clusters: [{clusterArn: prod, status: ACTIVE, tags: [{key: old, value: a}]}]}`))
	aws.On("TagResource", aws.YAML(`{}`))
	aws.On("UntagResource", awstest.Refuse("AccessDeniedException", "no"))
	moduletest.Run(t, Module, `{cluster_name: prod, tags: {new: b}, purge_tags: true}`).WantFailure("removing tags").Want("tags", "{old: a, new: b}")
}

func TestAResourceWithoutItsTypeDoesNotTagTheCluster(t *testing.T) {
	aws := awstest.Start(t)
	moduletest.Run(t, Module, `{cluster_name: prod, resource: web, tags: {a: b}}`).WantFailure("give its resource_type")
	aws.WantCalls()
}
