"""The neural planner, generator and judge. Import a module here only to run a model."""
