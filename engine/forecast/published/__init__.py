"""The models of the two published studies, and persistence. `table.py` lists them."""
