"""Private. Checksummed tables on diskcache."""
