package ecscluster

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/cloudmap"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/diff"
)

// A cluster's features are what UpdateCluster changes: settings, configuration and serviceConnectDefaults.

const execute = "configuration.executeCommandConfiguration"

var sameFeatures = diff.Rules{
	Defaults: map[string]any{
		execute + ".kmsKeyId": "", execute + ".logging": "DEFAULT",
		execute + ".logConfiguration.cloudWatchLogGroupName": "", execute + ".logConfiguration.cloudWatchEncryptionEnabled": false,
		execute + ".logConfiguration.s3BucketName": "", execute + ".logConfiguration.s3EncryptionEnabled": false,
		execute + ".logConfiguration.s3KeyPrefix": "", "serviceConnectDefaults.namespace": "",
		"configuration.managedStorageConfiguration.kmsKeyId": "", "configuration.managedStorageConfiguration.fargateEphemeralStorageKmsKeyId": "",
	},
	Sets: []string{"settings"},
}

func (o options) parseFeatures() (document.Doc, error) {
	request := document.NewRequest(schemas.UpdateClusterRequest)
	if len(o.Settings) > 0 {
		request.Set("settings", "settings", o.Settings)
	}
	request.Set("configuration", "configuration", o.Configuration)
	request.Set("serviceConnectDefaults", "service_connect_defaults", o.ServiceConnectDefaults)
	return request.Doc()
}

// included returns what a describe must ask for to show all that the task sets.
func (o options) included() []string {
	include := []string{"ATTACHMENTS"}
	if len(o.features) > 0 {
		include = append(include, "SETTINGS", "CONFIGURATIONS")
	}
	if o.Tags != nil {
		include = append(include, "TAGS")
	}
	return include
}

// wantedFeatures returns each feature that the task gives, whole: with what the task leaves out of it.
func (p *planner) wantedFeatures(ctx context.Context, current document.Doc) (document.Doc, error) {
	wanted := document.Doc(diff.Overlay(current.Pick(slices.Collect(maps.Keys(p.features))...), p.features))
	for _, kept := range current.Docs("settings") {
		given := wanted.Docs("settings")
		if given != nil && !slices.ContainsFunc(given, func(setting document.Doc) bool { return setting["name"] == kept["name"] }) {
			wanted["settings"] = append(given, kept)
		}
	}
	if wanted.String(execute+".logging") != "OVERRIDE" && p.features.Get(execute+".logConfiguration") == nil {
		delete(wanted.Doc(execute), "logConfiguration") // It goes only with OVERRIDE.
	}
	const namespace = "serviceConnectDefaults.namespace"
	same, err := cloudmap.SameNamespace(ctx, p.ecs.Session, "service_connect_defaults.namespace", current.String(namespace), wanted.String(namespace))
	if same && wanted.String(namespace) != "" {
		wanted["serviceConnectDefaults"] = current["serviceConnectDefaults"]
	}
	return wanted, err
}

// updateFeatures adds the steps for the features and the tags, and lays both sides over the plan's.
func (p *planner) updateFeatures(ctx context.Context, current document.Doc) error {
	wanted, err := p.wantedFeatures(ctx, current)
	if err != nil {
		return err
	}
	before, after := sameFeatures.Normalize(current.Pick(slices.Collect(maps.Keys(wanted))...)), sameFeatures.Normalize(wanted)
	if request := wanted.Pick(diff.Keys(before, after)...); len(request) > 0 {
		request["cluster"] = p.Name
		p.Do("updating "+p.what, func(ctx context.Context) error {
			return busy.Retry(ctx, isBusy, func(ctx context.Context) error { return p.keep(aws.Call(ctx, p.ecs.UpdateCluster, request)) })
		})
		p.awaitSettled()
	}
	if p.Tags != nil {
		change := p.Change(ecs.TagMap(current))
		before["tags"], after["tags"] = ecs.TagMap(current), change.Result
		wanted["tags"] = append([]document.Doc{}, ecs.TagList(change.Result)...)
		p.ecs.PlanTags(&p.Plan, p.what, current.String("clusterArn"), change)
	}
	p.Before, p.After = diff.Overlay(p.Before, before), diff.Overlay(p.After, after)
	p.result.Cluster = diff.Overlay(p.result.Cluster, wanted)
	p.Await("reporting "+p.what, func(context.Context) error { // The reply to one write lacks what another changed.
		p.result.Cluster = diff.Overlay(p.result.Cluster, wanted)
		return nil
	})
	return nil
}
