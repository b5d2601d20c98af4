"""Answers as text, JSON, CSV, Markdown, HTML and plots."""
