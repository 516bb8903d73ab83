"""The Streamlit pages. They work only through `Library` and `Assistant`."""
