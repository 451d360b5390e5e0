"""Flow documents, and running them."""
