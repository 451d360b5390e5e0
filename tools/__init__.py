"""What build.py does. None of it ships."""
