"""The generated pages and the pictures of the manual."""
