# The life cycle that every writing module passes. Import it with these variables:
#
#   module                              its short name
#   create, update, delete              arguments; update is laid over create
#   is_absent, is_created, is_updated   true or false, from the service itself
#   writes                              a value that any write to the service changes
#   update_diff                         what --diff shows for the update: {before, after}
#
# Variables are evaluated on every use, so each check asks the service anew.
- name: Create in check mode
  ansible.builtin.import_tasks: step.yml
  vars: {step_args: "{{ create }}", step_check: true, step_changes: true, step_then: "{{ is_absent }}"}

- name: Create
  ansible.builtin.import_tasks: step.yml
  vars: {step_args: "{{ create }}", step_changes: true, step_then: "{{ is_created }}"}

- name: Create again
  ansible.builtin.import_tasks: step.yml
  vars: {step_args: "{{ create }}", step_changes: false, step_then: "{{ is_created }}"}

- name: Update in check mode
  ansible.builtin.import_tasks: step.yml
  vars:
    step_args: "{{ create | combine(update) }}"
    step_check: true
    step_changes: true
    step_then: "{{ is_created and step.diff == update_diff }}"

- name: Update
  ansible.builtin.import_tasks: step.yml
  vars: {step_args: "{{ create | combine(update) }}", step_changes: true, step_then: "{{ is_updated and step.diff == update_diff }}"}

- name: Update again
  ansible.builtin.import_tasks: step.yml
  vars: {step_args: "{{ create | combine(update) }}", step_changes: false, step_then: "{{ is_updated }}"}

- name: Delete in check mode
  ansible.builtin.import_tasks: step.yml
  vars: {step_args: "{{ delete }}", step_check: true, step_changes: true, step_then: "{{ is_updated }}"}

- name: Delete
  ansible.builtin.import_tasks: step.yml
  vars: {step_args: "{{ delete }}", step_changes: true, step_then: "{{ is_absent }}"}

- name: Delete again
  ansible.builtin.import_tasks: step.yml
  vars: {step_args: "{{ delete }}", step_changes: false, step_then: "{{ is_absent }}"}
