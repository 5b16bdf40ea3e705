- name: A nightly job on the web service's settings, with this release's image
  longshore.containers.ecs_schedule:
    name: prod-nightly-report
    cluster: prod
    schedule: cron(0 3 * * ? *)
    timezone: Europe/Paris
    role_arn: arn:aws:iam::123456789012:role/scheduler
    like_service: web
    images: {web: "registry.example.com/app:{{ release }}"}
    command: [bin/report, --yesterday]

- name: Move a job from an EventBridge rule, with all its settings
  longshore.containers.ecs_schedule:
    name: prod-cleanup
    cluster: prod
    from_rule: cleanup
    role_arn: arn:aws:iam::123456789012:role/scheduler

- name: Pause it
  longshore.containers.ecs_schedule:
    name: prod-cleanup
    enabled: false

- name: Delete it
  longshore.containers.ecs_schedule:
    name: prod-cleanup
    state: absent
