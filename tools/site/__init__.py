"""The build of dist/."""
