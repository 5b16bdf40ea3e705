# Generated from the Go source by `make docs`. Do not edit.
# Longshore contributors; Apache-2.0.
from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  api_version:
    aliases:
      - docker_api_version
    default: auto
    description:
      - Version of the Engine API to speak. C(auto) picks the newest that the engine has. Falls back on C(DOCKER_API_VERSION).
    type: str
  ca_path:
    aliases:
      - ca_cert
      - tls_ca_cert
      - cacert_path
    description:
      - PEM file of the authorities to trust. Falls back on C(ca.pem) in C(DOCKER_CERT_PATH).
    type: path
  cli_context:
    description:
      - Docker context to take the address and certificates from, in place of C(docker_host) and the TLS options. If the task names no engine,
        C(DOCKER_CONTEXT) is used, and where the default socket does not exist, the current context.
    type: str
  client_cert:
    aliases:
      - tls_client_cert
      - cert_path
    description:
      - PEM file of the client's certificate. Falls back on C(cert.pem) in C(DOCKER_CERT_PATH).
    type: path
  client_key:
    aliases:
      - tls_client_key
      - key_path
    description:
      - PEM file of the client's key. Falls back on C(key.pem) in C(DOCKER_CERT_PATH).
    type: path
  debug:
    default: false
    description:
      - Whether to return C(api_calls), the method, path and status of every request.
    type: bool
  docker_host:
    aliases:
      - docker_url
    default: unix:///var/run/docker.sock
    description:
      - 'Where the engine listens: C(unix:///path), C(tcp://host:port), C(https://host:port) or C(ssh://user@host). Falls back on C(DOCKER_HOST).'
    type: str
  timeout:
    default: 60
    description:
      - Seconds that one request may take. Falls back on C(DOCKER_TIMEOUT).
    type: int
  tls:
    default: false
    description:
      - Whether to encrypt a TCP connection, without checking who answers. Falls back on C(DOCKER_TLS).
    type: bool
  tls_hostname:
    description:
      - Name that the engine's certificate must hold, if not the one in C(docker_host). Falls back on C(DOCKER_TLS_HOSTNAME).
    type: str
  use_ssh_client:
    default: false
    description:
      - 'Makes no difference: C(ssh://) always runs the C(ssh) program, with its configuration and agent.'
    type: bool
  validate_certs:
    aliases:
      - tls_verify
    default: false
    description:
      - Whether to encrypt a TCP connection and check the engine's certificate. Falls back on C(DOCKER_TLS_VERIFY).
    type: bool
"""
