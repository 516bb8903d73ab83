"""Finds provisions, the acts that they are in, and mentions of them in text.

These are pure functions, and use no list of acts.
"""
