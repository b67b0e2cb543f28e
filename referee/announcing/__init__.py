"""Decides what the players are told and asked, and in which words."""
