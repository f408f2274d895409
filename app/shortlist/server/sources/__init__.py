"""Following job boards and files at an address, and importing what the operator uploads."""
