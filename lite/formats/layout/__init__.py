"""Where a table lies in a text file or a sheet: its title, header, rows and footer."""
