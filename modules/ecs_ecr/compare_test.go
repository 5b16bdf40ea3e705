package ecsecr

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
)

func TestAccessMeaning(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{`{Action: a}`, `[{Action: [a], Sid: ""}]`, true},
		{`{Action: [a, b]}`, `{Action: [b, a, a]}`, true},
		{`[{Sid: a}, {Sid: b}]`, `[{Sid: b}, {Sid: a}]`, true},
		{`{Principal: "*"}`, `{Principal: {AWS: ["*"]}}`, true},
		{`{Principal: {AWS: 123456789012}}`, `{Principal: {AWS: "arn:aws:iam::123456789012:root"}}`, true},
		{`{NotPrincipal: {AWS: ["222222222222", "arn:aws-cn:iam::111111111111:root"]}}`, `{NotPrincipal: {AWS: ["111111111111", "222222222222"]}}`, true},
		{`{Condition: {Bool: {"a.b": true}, Numeric: {n: [2, 1]}}}`, `{Condition: {Bool: {"a.b": ["true"]}, Numeric: {n: ["1", "2"]}}}`, true},
		{`{Action: a}`, `{NotAction: a}`, false},
		{`{Effect: Allow}`, `{Effect: Deny}`, false},
		{`{Principal: "*"}`, `{Principal: {Service: "*"}}`, false},
		{`{Principal: {AWS: "123456789012"}}`, `{Principal: {AWS: "arn:aws:iam::123456789012:role/root"}}`, false},
		{`{Condition: {StringEquals: {k: "123456789012"}}}`, `{Condition: {StringEquals: {k: "arn:aws:iam::123456789012:root"}}}`, false},
		{`[{Action: a, Sid: x}, {Action: b, Sid: z}]`, `[{Action: b, Sid: x}, {Action: a, Sid: z}]`, false},
	} {
		a := accessMeaning(document.Doc{"Statement": moduletest.Parse(t, c.a)})
		b := accessMeaning(document.Doc{"Statement": moduletest.Parse(t, c.b), "Version": "2008-10-17"})
		if diff.Equal(a, b) != c.same {
			t.Errorf("%s against %s: want same=%t, got %v and %v", c.a, c.b, c.same, a, b)
		}
	}
}

func TestLifecycleMeaning(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{`[{rulePriority: 1}, {rulePriority: 2}]`, `[{rulePriority: "2"}, {rulePriority: 1}]`, true},
		{`[{selection: {tagPrefixList: [a, b], tagPatternList: [], countNumber: "5"}}]`, `[{selection: {tagPrefixList: [b, a], countNumber: 5}}]`, true},
		{`[{selection: {countNumber: 5}}]`, `[{selection: {countNumber: 6}}]`, false},
		{`[{selection: {storageClass: archive}}]`, `[{selection: {storageClass: standard}}]`, false},
	} {
		a, b := lifecycleMeaning(document.Doc{"rules": moduletest.Parse(t, c.a)}), lifecycleMeaning(document.Doc{"rules": moduletest.Parse(t, c.b)})
		if diff.Equal(a, b) != c.same {
			t.Errorf("%s against %s: want same=%t, got %v and %v", c.a, c.b, c.same, a, b)
		}
	}
}
