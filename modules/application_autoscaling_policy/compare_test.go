package applicationautoscalingpolicy

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/applicationautoscaling/schemas"

	"longshore.containers/moduleutil/aws/awstest"
)

func TestRulesFitTheSchema(t *testing.T) {
	awstest.CheckRules(t, options{}.sameness(), schemas.PutScalingPolicyRequest)
}
