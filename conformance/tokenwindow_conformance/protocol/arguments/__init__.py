"""Each argument, described once, for the schema, the generated cases, `fuzz` and the shrinker."""
