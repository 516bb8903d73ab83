"""The catalog and the originals, which are the truth, and the index, which is rebuilt from them."""

from rag_core.storage.deferring import defer

# LanceDB imports this package's data classes. Its REST client, which only a remote catalog needs, takes half a second.
defer("lance_namespace_urllib3_client")
