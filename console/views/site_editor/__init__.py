"""The site editor: sections, forms made from the schema, and a drawing."""
