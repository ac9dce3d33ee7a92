"""Model selection: studies that train many times to choose a recipe. They never read the test part."""
