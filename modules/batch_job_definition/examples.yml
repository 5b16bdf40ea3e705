- name: A job for Fargate that is retried when it loses its host
  longshore.containers.batch_job_definition:
    job_definition_name: report
    platform_capabilities: [FARGATE]
    image: registry.example.com/report:1.4
    command: [report, --day, "Ref::day"]
    parameters: {day: yesterday}
    resource_requirements:
      - {type: VCPU, value: 0.5}
      - {type: MEMORY, value: 1024}
    execution_role_arn: arn:aws:iam::123456789012:role/batch-execution
    secrets:
      - {name: DATABASE_URL, value_from: "arn:aws:ssm:us-east-1:123456789012:parameter/report/database"}
    retry_strategy:
      attempts: 3
      evaluate_on_exit:
        - {on_status_reason: "Your Spot Task was interrupted*", action: RETRY}
        - {on_reason: "*", action: EXIT}
    timeout: {attempt_duration_seconds: 1800}

- name: Deregister one revision
  longshore.containers.batch_job_definition:
    job_definition_name: report
    job_definition_arn: report:3
    state: absent

- name: Deregister every revision
  longshore.containers.batch_job_definition:
    job_definition_name: report
    state: absent

- name: A job of several containers, from a file
  longshore.containers.batch_job_definition:
    definition: "{{ lookup('ansible.builtin.file', 'job-definition.json') }}"
    attempts: 3
