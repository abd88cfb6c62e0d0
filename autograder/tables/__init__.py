"""Reading tables: spreadsheet cells in `sheet`, typed ARFF and CSV data in `reader`."""
