"""Times Lite Flows beside other browser tools, in one browser and one run."""
