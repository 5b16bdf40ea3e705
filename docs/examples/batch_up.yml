# Builds a Fargate compute environment, a queue and a job definition, then runs a job.
#
#   ansible-playbook batch_up.yml -e subnet=subnet-0a1b2c3d -e security_group=sg-0a1b2c3d \
#     -e execution_role_arn=arn:aws:iam::123456789012:role/ecsTaskExecutionRole
#
# The subnet needs a route to the internet, to pull the image. batch_down.yml removes it all.
- name: Run a job on AWS Batch
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Compute environment
      longshore.containers.batch_compute_environment:
        compute_environment_name: hello
        type: MANAGED
        compute_resource_type: FARGATE
        maxv_cpus: 4
        subnets: ["{{ subnet }}"]
        security_group_ids: ["{{ security_group }}"]

    - name: Job queue
      longshore.containers.batch_job_queue:
        job_queue_name: hello
        priority: 1
        compute_environment_order:
          - {order: 1, compute_environment: hello}

    - name: Job definition
      longshore.containers.batch_job_definition:
        job_definition_name: hello
        platform_capabilities: [FARGATE]
        image: public.ecr.aws/docker/library/busybox:stable
        command: [echo, Hello, "Ref::who"]
        resource_requirements:
          - {type: VCPU, value: 0.25}
          - {type: MEMORY, value: 512}
        execution_role_arn: "{{ execution_role_arn }}"
        network_configuration: {assign_public_ip: ENABLED}

    - name: Run the job
      longshore.containers.batch_job:
        job_name: hello
        job_queue: hello
        job_definition: hello
        parameters: {who: Batch}
      register: job

    - name: Report how it ended
      ansible.builtin.debug:
        msg: "{{ job.status }} with exit code {{ job.exit_code }}: {{ job.logs | join(' / ') }}"
      when: not ansible_check_mode
