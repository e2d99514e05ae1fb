"""Reading documents, and writing files safely."""
