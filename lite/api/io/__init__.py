"""The public functions that read and write files, the catalog and remote sources."""
