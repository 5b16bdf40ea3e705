# Removes what ecs_pipeline.yml made, the images included.
- name: Remove the shop
  hosts: localhost
  gather_facts: false
  vars:
    app: shop
    cluster: prod
  tasks:
    - name: Autoscaling, and its scalable target
      longshore.containers.application_autoscaling_policy:
        state: absent
        policy_name: cpu
        policy_type: TargetTrackingScaling
        service_namespace: ecs
        resource_id: service/{{ cluster }}/{{ app }}
        scalable_dimension: ecs:service:DesiredCount

    - name: Service
      longshore.containers.ecs_service:
        name: "{{ app }}"
        cluster: "{{ cluster }}"
        state: absent
        force_deletion: true
        wait: true

    - name: Latest revision
      longshore.containers.ecs_taskdefinition_info:
        task_definition: "{{ app }}"
      register: latest

    - name: Task definitions
      longshore.containers.ecs_taskdefinition:
        family: "{{ app }}"
        revision: "{{ item }}"
        state: absent
      loop: "{{ range(1, latest.revision | default(0) + 1) | list }}"

    - name: Cluster
      longshore.containers.ecs_cluster:
        name: "{{ cluster }}"
        state: absent

    - name: Repository
      longshore.containers.ecs_ecr:
        name: "{{ app }}"
        state: absent
        force_absent: true
