"""Files as bytes: folders and zip archives, compression, text encodings, and detecting the format."""
