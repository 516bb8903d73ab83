"""From a reference in a question to its provision and the cases that cite it, and the answers made of them."""
