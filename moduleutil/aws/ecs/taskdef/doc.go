// Package taskdef compares, edits and checks ECS task definitions, for the modules that register them.
package taskdef
