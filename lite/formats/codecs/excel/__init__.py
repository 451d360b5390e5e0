"""Excel and OpenDocument workbooks. calamine reads them, and we write .xlsx ourselves."""
