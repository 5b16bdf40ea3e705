setup:
  - {call: [ecs, CreateCluster, {clusterName: prod, tags: [{key: old, value: x}]}], keep: {arn: cluster.clusterArn}}
create: {cluster_name: prod, tags: {team: shop}}
update: {tags: {team: web}, purge_tags: true}
delete: {cluster_name: prod, tags: {team: null}, state: absent}
state:
  - [ecs, ListTagsForResource, {resourceArn: "${arn}"}, "sort_by(tags, &key)"]
variants:
  tags: [{}, {team: 1}, {team: shop, other: ""}]
  purge_tags: [true]
  state: [absent]
configure:
  - ecs_tag: {cluster_name: prod, tags: {team: shop, tier: web}}
named:
  - {cluster_name: prod, tags: {team: shop}}
