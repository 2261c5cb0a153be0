"""Trains the models."""
