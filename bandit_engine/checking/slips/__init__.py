"""The common slips in each rule, and the choices that they would lead to."""
