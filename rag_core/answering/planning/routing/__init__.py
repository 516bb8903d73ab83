"""Sorts an input into question, summary, chitchat or unknown, in milliseconds and with no language model."""

from rag_core.answering.planning.routing.classifier import Classification, classify, without_pleasantries

__all__ = ["Classification", "classify", "without_pleasantries"]
