"""Stored games made fit to send: as a page, an animation or subtitles, and their standings."""
