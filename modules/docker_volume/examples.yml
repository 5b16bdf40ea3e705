- name: A volume on an NFS server
  longshore.containers.docker_volume:
    name: uploads
    driver_options: {type: nfs, o: "addr=files.example.com,rw", device: ":/uploads"}

- name: Remove a volume and its data
  longshore.containers.docker_volume:
    name: scratch
    state: absent
