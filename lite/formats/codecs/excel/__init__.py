"""Workbooks. calamine reads them."""
