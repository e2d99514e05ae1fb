"""Students' own policies: reading their files, and playing them in another process."""
