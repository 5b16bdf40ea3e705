package batchcomputeenvironment

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/batch/schemas"

	"longshore.containers/moduleutil/aws/awstest"
)

func TestRulesFitTheSchema(t *testing.T) {
	awstest.CheckRules(t, sameness(nil), schemas.ComputeEnvironmentDetail, namesOrARNs...)
}
