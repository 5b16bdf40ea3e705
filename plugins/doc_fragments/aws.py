# Generated from the Go source by `make docs`. Do not edit.
# Longshore contributors; Apache-2.0.
from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  access_key:
    aliases:
      - aws_access_key_id
      - aws_access_key
      - ec2_access_key
    description:
      - Access key id. Without keys or a profile, credentials come from the shared files, web identity, the container's role or the instance's role. Falls back
        on C(AWS_ACCESS_KEY_ID), C(AWS_ACCESS_KEY), C(EC2_ACCESS_KEY).
    type: str
  assume_role:
    description:
      - Role to assume with the other credentials, for this task's calls.
    suboptions:
      external_id:
        description:
          - Value that the role's trust policy asks for as C(sts:ExternalId).
        type: str
      role_arn:
        aliases:
          - arn
        description:
          - ARN of the role.
        required: true
        type: str
      session_name:
        aliases:
          - role_session_name
        default: longshore
        description:
          - Name under which CloudTrail lists the task's calls.
        type: str
    type: dict
  aws_ca_bundle:
    description:
      - PEM file of the certificate authorities to trust instead of the host's. Falls back on C(AWS_CA_BUNDLE).
    type: path
  aws_config:
    description:
      - 'Client settings under botocore''s names: C(retries), C(connect_timeout), C(read_timeout), C(proxies), C(proxies_config), C(client_cert),
        C(region_name), C(user_agent), C(user_agent_extra), C(user_agent_appid), C(use_fips_endpoint), C(use_dualstack_endpoint) and
        C(ignore_configured_endpoint_urls). Botocore''s other settings draw a warning.'
    type: dict
  debug_botocore_endpoint_logs:
    default: false
    description:
      - Whether to return the API actions that the task used, as C(resource_actions). Falls back on C(ANSIBLE_DEBUG_BOTOCORE_LOGS).
    type: bool
  endpoint_url:
    aliases:
      - aws_endpoint_url
      - ec2_url
    description:
      - URL that takes the place of AWS's endpoints, for every service the module calls. Falls back on C(AWS_URL), C(EC2_URL).
    type: str
  profile:
    aliases:
      - aws_profile
    description:
      - Profile in the shared AWS files. It may use SSO, an assumed role or a credential process. It cannot be combined with keys. Falls back on
        C(AWS_PROFILE), C(AWS_DEFAULT_PROFILE).
    type: str
  region:
    aliases:
      - aws_region
      - ec2_region
    description:
      - Region to work in. The profile's region is the last resort. Falls back on C(AWS_REGION), C(AWS_DEFAULT_REGION), C(EC2_REGION).
    type: str
  secret_key:
    aliases:
      - aws_secret_access_key
      - aws_secret_key
      - ec2_secret_key
    description:
      - Secret that goes with C(access_key). Falls back on C(AWS_SECRET_ACCESS_KEY), C(AWS_SECRET_KEY), C(EC2_SECRET_KEY).
    type: str
  session_token:
    aliases:
      - aws_session_token
      - security_token
      - aws_security_token
      - access_token
    description:
      - Token that goes with temporary keys. Falls back on C(AWS_SESSION_TOKEN), C(AWS_SECURITY_TOKEN), C(EC2_SECURITY_TOKEN).
    type: str
  validate_certs:
    default: true
    description:
      - Whether to check the server's TLS certificate.
    type: bool
"""
