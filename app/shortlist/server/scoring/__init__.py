"""Getting scores computed, and telling those who wait for them."""
