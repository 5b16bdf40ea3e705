"""Rollouts on real engines, judged by what the containers themselves recorded."""
