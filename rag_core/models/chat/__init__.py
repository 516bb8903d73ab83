"""The optional language model, behind Ollama's own API or an OpenAI-compatible one."""

from rag_core.models.chat.model import ChatModel
from rag_core.models.chat.protocol import Message, Reply

__all__ = ["ChatModel", "Message", "Reply"]
