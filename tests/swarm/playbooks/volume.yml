- name: docker_volume
  hosts: localhost
  gather_facts: false
  vars:
    module: docker_volume
    writes: "{{ lookup('docker', 'writes') }}"
    volume: "{{ lookup('docker', '/volumes/files') }}"
  tasks:
    - name: Life cycle
      ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        create: {name: files, labels: {team: a}, driver_options: {type: tmpfs, device: tmpfs}}
        update: {labels: {team: b}, recreate: options-changed}
        delete: {name: files, state: absent}
        is_absent: "{{ volume == {} }}"
        is_created: "{{ volume.Labels == {'team': 'a'} and volume.Options.type == 'tmpfs' }}"
        is_updated: "{{ volume.Labels == {'team': 'b'} and volume.Options.type == 'tmpfs' }}"
        update_diff:
          before: {exists: true, labels.team: a}
          after: {exists: true, labels.team: b}
          differences: [labels.team]
