"""Turn an analysis into tables, text and files."""
