"""Reading and writing tables as plans, for frames and nodes alike."""
