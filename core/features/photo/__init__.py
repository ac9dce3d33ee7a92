"""Features of photographs. Each is a mean over patches, so a linear score divides among the patches."""
