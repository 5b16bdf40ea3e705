- name: Private images
  hosts: localhost
  gather_facts: false
  vars:
    folder: "{{ lookup('env', 'DOCKER_CONFIG') }}"
    service:
      image: 127.0.0.1:5001/app:1
      args: [sleep, "600"]
      stop_grace_period: 0s
      restart_config: {condition: none}
      wait: true
      wait_timeout: 120
  tasks:
    - name: Without credentials neither the digest nor the image can be had
      longshore.containers.docker_swarm_service:
      args: "{{ service | combine({'name': 'denied', 'resolve_image': item.resolve}) }}"
      loop: [{resolve: true, cause: Error looking for an image named}, {resolve: false, cause: cannot be pulled}]
      register: denied
      failed_when: item.cause not in denied.msg

    - name: With registry_auth both can
      longshore.containers.docker_swarm_service:
      args: "{{ service | combine({'name': 'option', 'resolve_image': true, 'registry_auth': {'username': 'docker', 'password': 'harbour-pass'}}) }}"
      register: option
      failed_when: option is failed or '@sha256:' not in option.swarm_service.image or 'harbour-pass' in option | to_json

    - name: Make a Docker configuration
      ansible.builtin.shell: |
        mkdir -p {{ folder }}/stored {{ folder }}/helped && cd {{ folder }}
        echo '{"auths": {"127.0.0.1:5001": {"auth": "{{ 'docker:harbour-pass' | b64encode }}"}}}' >stored/config.json
        echo '{"credHelpers": {"127.0.0.1:5001": "bed"}}' >helped/config.json
        printf '#!/bin/sh\necho %s\n' "'"'{"Username": "docker", "Secret": "harbour-pass"}'"'" >docker-credential-bed
        chmod +x docker-credential-bed

    - name: Credentials come from it, or from its helper
      longshore.containers.docker_swarm_service:
      args: "{{ service | combine({'name': item.config, 'image': '127.0.0.1:5001/app:' ~ item.tag, 'resolve_image': true}) }}"
      environment:
        DOCKER_CONFIG: "{{ folder }}/{{ item.config }}"
        PATH: "{{ folder }}:{{ lookup('env', 'PATH') }}"
      loop: [{config: stored, tag: "2"}, {config: helped, tag: latest}]

    - name: All three run
      ansible.builtin.assert:
        quiet: true
        that: lookup('docker', '/tasks', service=item)[0].Status.State == 'running'
      loop: [option, stored, helped]
