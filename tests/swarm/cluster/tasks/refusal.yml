# Runs item.module with item.args, on the engine `through` or node1. It must fail, with item.says in its message, and write nothing.
- name: Note the writes so far
  ansible.builtin.set_fact:
    writes_before: "{{ writes }}"

- name: Run {{ item.module }}
  action: longshore.containers.{{ item.module }}
  args: "{{ {'docker_host': through | default(node1.host)} | combine(item.args) }}"
  register: refused
  failed_when: item.says not in refused.msg | default('') or writes | string != writes_before | string
