"""The test bed: throwaway services on loopback, and Ansible set up to use them and nothing else."""
