"""The register machine that every game runs on."""
