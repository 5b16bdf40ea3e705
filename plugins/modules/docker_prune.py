#!/usr/bin/python
# Generated from the Go source by `make docs`. Do not edit.
# Longshore contributors; Apache-2.0.
from __future__ import annotations

DOCUMENTATION = r"""
attributes:
  check_mode:
    description: Predicts the result and changes nothing.
    support: full
  diff_mode:
    description: Shows the fields that change.
    support: full
author:
  - Longshore contributors (!UNKNOWN)
description:
  - Remove unused containers, images, networks, volumes, build cache, secrets and configs.
  - Secrets, configs and overlay networks belong to the swarm; the rest is pruned on one engine only. A filter has a value or a list of them. C(label) selects
    what has all its C(key) or C(key=value) entries, C(label!) spares what has any of its entries, and C(until) selects what was made before a time or an age
    such as C(24h).
  - The networks, volumes, secrets and configs that a service names, or would after a rollback, are spared. A worker cannot read the services, so it spares all
    named volumes and all of the swarm's networks.
  - 'Check mode returns what it found: images by id only, no reclaimed space, and with C(builder_cache_keep_storage) every record that may go.'
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_prune
options:
  builder_cache:
    default: false
    description:
      - Whether to remove unused build cache. Needs API 1.39.
    type: bool
  builder_cache_all:
    default: false
    description:
      - Whether that includes the builder's internal records, and those that images share.
    type: bool
  builder_cache_filters:
    description:
      - Filters of C(docker builder prune), such as C(until), C(id) or C(type).
    type: dict
  builder_cache_keep_storage:
    description:
      - How much build cache to keep, such as C(10G).
    type: str
  configs:
    default: false
    description:
      - Whether to remove configs, by the rule of C(secrets).
    type: bool
  configs_filters:
    description:
      - C(label), C(label!) and C(until).
    type: dict
  containers:
    default: false
    description:
      - Whether to remove the containers that do not run.
    type: bool
  containers_filters:
    description:
      - C(label), C(label!) and C(until).
    type: dict
  images:
    default: false
    description:
      - Whether to remove the images that have no tag and no container.
    type: bool
  images_filters:
    description:
      - C(label), C(label!), C(until), and C(dangling), which if false takes tagged images too. A manager spares those that a service or a kept release names
        without a digest, which may be in no registry.
    type: dict
  networks:
    default: false
    description:
      - Whether to remove the networks that no service, previous spec of a service or running container uses.
    type: bool
  networks_filters:
    description:
      - C(label), C(label!) and C(until).
    type: dict
  secrets:
    default: false
    description:
      - Whether to remove the secrets that no service, previous spec of a service or live task uses. That includes one made for a service that is yet to be
        deployed. Needs a manager.
    type: bool
  secrets_filters:
    description:
      - C(label), C(label!) and C(until).
    type: dict
  volumes:
    default: false
    description:
      - Whether to remove the local volumes that no container, service or previous spec uses, with their data. From API 1.42 that is only anonymous ones.
    type: bool
  volumes_filters:
    description:
      - C(label), C(label!), and from API 1.42 C(all), which if true takes named volumes too.
    type: dict
short_description: Remove unused containers, images, networks, volumes, build cache, secrets and configs
"""

EXAMPLES = r"""
- name: Remove stopped containers, and the images that no container uses, if older than a week
  longshore.containers.docker_prune:
    containers: true
    containers_filters: {until: 168h}
    images: true
    images_filters: {dangling: false, until: 168h}

- name: Remove a stack's secrets and configs that no service uses or could go back to
  longshore.containers.docker_prune:
    secrets: true
    secrets_filters: {label: com.docker.stack.namespace=shop}
    configs: true
    configs_filters: {label: com.docker.stack.namespace=shop}
"""

RETURN = r"""
builder_cache_caches_deleted:
  description: Ids of the removed cache records.
  elements: str
  returned: when builder_cache is true; a failure keeps it
  type: list
builder_cache_space_reclaimed:
  description: Bytes that they took.
  returned: when builder_cache is true; a failure keeps it
  type: int
configs:
  description: Names of the removed configs.
  elements: str
  returned: when configs is true; a failure keeps it
  type: list
containers:
  description: Ids of the removed containers.
  elements: str
  returned: when containers is true; a failure keeps it
  type: list
containers_space_reclaimed:
  description: Bytes that they took.
  returned: when containers is true; a failure keeps it
  type: int
images:
  description: For each removed tag C(Untagged), and for each removed image or layer C(Deleted).
  elements: dict
  returned: when images is true; a failure keeps it
  type: list
images_space_reclaimed:
  description: Bytes that they took.
  returned: when images is true; a failure keeps it
  type: int
networks:
  description: Names of the removed networks.
  elements: str
  returned: when networks is true; a failure keeps it
  type: list
secrets:
  description: Names of the removed secrets.
  elements: str
  returned: when secrets is true; a failure keeps it
  type: list
volumes:
  description: Names of the removed volumes.
  elements: str
  returned: when volumes is true; a failure keeps it
  type: list
volumes_space_reclaimed:
  description: Bytes that they took.
  returned: when volumes is true; a failure keeps it
  type: int
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_prune",
        argument_spec={
            "containers": {'default': False, 'type': 'bool'},
            "containers_filters": {'type': 'dict'},
            "images": {'default': False, 'type': 'bool'},
            "images_filters": {'type': 'dict'},
            "networks": {'default': False, 'type': 'bool'},
            "networks_filters": {'type': 'dict'},
            "volumes": {'default': False, 'type': 'bool'},
            "volumes_filters": {'type': 'dict'},
            "builder_cache": {'default': False, 'type': 'bool'},
            "builder_cache_all": {'default': False, 'type': 'bool'},
            "builder_cache_filters": {'type': 'dict'},
            "builder_cache_keep_storage": {'type': 'str'},
            "secrets": {'default': False, 'no_log': False, 'type': 'bool'},
            "secrets_filters": {'no_log': False, 'type': 'dict'},
            "configs": {'default': False, 'type': 'bool'},
            "configs_filters": {'type': 'dict'},
            "docker_host": {'aliases': ['docker_url'], 'default': 'unix:///var/run/docker.sock', 'type': 'str'},
            "cli_context": {'type': 'str'},
            "api_version": {'aliases': ['docker_api_version'], 'default': 'auto', 'type': 'str'},
            "timeout": {'default': 60, 'type': 'int'},
            "tls": {'default': False, 'type': 'bool'},
            "validate_certs": {'aliases': ['tls_verify'], 'default': False, 'type': 'bool'},
            "tls_hostname": {'type': 'str'},
            "ca_path": {'aliases': ['ca_cert', 'tls_ca_cert', 'cacert_path'], 'type': 'path'},
            "client_cert": {'aliases': ['tls_client_cert', 'cert_path'], 'type': 'path'},
            "client_key": {'aliases': ['tls_client_key', 'key_path'], 'no_log': False, 'type': 'path'},
            "use_ssh_client": {'default': False, 'type': 'bool'},
            "debug": {'default': False, 'type': 'bool'},
            "for_each": {'elements': 'dict', 'type': 'list'},
            "concurrency": {'default': 32, 'type': 'int'},
            "stop_on_failure": {'default': False, 'type': 'bool'},
            "rollback_together": {'default': False, 'type': 'bool'},
            "strict_check": {'default': False, 'type': 'bool'},
        },
        required_together=[['client_cert', 'client_key']],
    )


if __name__ == "__main__":
    main()
