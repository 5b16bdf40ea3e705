# Runs `module` once with step_args and registers `step`. It must report step_changes, write only
# if it changes something outside check mode (step_check), and leave step_then true.
- name: Note the writes so far
  ansible.builtin.set_fact:
    writes_before: "{{ writes }}"

- name: Run {{ module }}
  action: longshore.containers.{{ module }}
  args: "{{ step_args }}"
  check_mode: "{{ step_check | default(false) }}"
  diff: true
  register: step

- name: Check what {{ module }} reported and did
  ansible.builtin.assert:
    quiet: true
    that:
      - step.changed == step_changes
      - (writes | string != writes_before | string) == (step_changes and not step_check | default(false))
      - step_then | default(true)
    fail_msg: "{{ {'args': step_args, 'result': step} | to_json }}"
