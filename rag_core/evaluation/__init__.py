"""Runs test cases against a library, and scores the answers."""

from rag_core.evaluation.runs import case_from, evaluate, parse_cases, shortfalls

__all__ = ["case_from", "evaluate", "parse_cases", "shortfalls"]
