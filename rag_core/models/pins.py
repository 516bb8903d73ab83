"""The revision of each default model, with the files that make it whole. The weights were fitted to these."""

from typing import NamedTuple

_COMMON = ["config.json", "model.safetensors", "special_tokens_map.json", "tokenizer_config.json"]
_SENTENCE_MODEL = ["modules.json", "sentence_bert_config.json", "1_Pooling/config.json"]


class Pin(NamedTuple):
    revision: str
    files: list[str]


PINS = {
    "ibm-granite/granite-embedding-107m-multilingual": Pin(
        "d6cffd338414d6a1c1f5decfad5fec62eebc90d5", [*_COMMON, *_SENTENCE_MODEL, "tokenizer.json"]
    ),
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": Pin(
        "1427fd652930e4ba29e8149678df786c240d8825", [*_COMMON, "tokenizer.json"]
    ),
    "deepset/roberta-base-squad2": Pin(
        "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4", [*_COMMON, "vocab.json", "merges.txt"]
    ),
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7": Pin(
        "b5113eb38ab63efdd7f280f8c144ea8b13f978ce", [*_COMMON, "added_tokens.json", "tokenizer.json"]
    ),
}
