package ecscluster

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/aws/awstest"
)

func TestRulesFitTheSchema(t *testing.T) {
	awstest.CheckRules(t, sameness, schemas.CreateClusterRequest)
	awstest.CheckRules(t, sameFeatures, schemas.UpdateClusterRequest)
}
